"""Holds a language against English: what is wrong in its files, and what it lacks."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import TYPE_CHECKING, NamedTuple

from cutcard.errors import CutcardError
from cutcard.text import some_of
from cutcard.wording.catalogues import CONSOLE, ENGLISH, SERVICE, Language, Source, entries_in, parsed
from cutcard.wording.pages import for_pages
from cutcard.wording.sentences import FUNCTIONS

if TYPE_CHECKING:
    from fluent.syntax import ast

_Entries = Mapping[str, "ast.Message | ast.Term"]


class Uses(NamedTuple):
    """What a message needs, with what the messages that it refers to need."""

    variables: set[str]
    references: set[str]
    functions: set[str]


def check(language: Language, sources: tuple[Source, ...]) -> None:
    """Raises for the first mistake in those of the language's files, and names its file."""
    for catalogue in (SERVICE, CONSOLE):
        if files := [source for source in sources if source.catalogue == catalogue]:
            english = ENGLISH.entries(catalogue)
            _check_files(files, english | language.entries(catalogue), english)


def lacking(language: Language) -> list[str]:
    """The ids of the messages that fall back to English."""
    return [
        name
        for catalogue in (SERVICE, CONSOLE)
        for name in sorted(ENGLISH.entries(catalogue).keys() - language.entries(catalogue).keys())
        if not name.startswith("-")
    ]


def warnings(language: Language) -> Iterator[str]:
    """Neither stops a service, since an upgrade adds messages and drops others."""
    if lacks := lacking(language):
        some = some_of(lacks, 3)
        yield f"{language.tag} lacks {len(lacks)} of the messages, and says them in English: {some}"
    for catalogue in {source.catalogue for source in language.own}:
        english = ENGLISH.entries(catalogue)
        entries = english | language.entries(catalogue)
        used = set(english).union(*(uses(name, entries).references for name in english))
        for source in language.own:
            for name, _ in entries_in(source) if source.catalogue == catalogue else ():
                if name not in used:
                    hint = "".join(
                        f": did you mean {close}?" for close in get_close_matches(name, english, 1)
                    )
                    yield f"{source.path}: nothing uses the message {name}{hint}"


def uses(name: str, entries: _Entries) -> Uses:
    from fluent.syntax import ast

    found, waiting = Uses(set(), set(), set()), [name]
    while waiting:
        holder = waiting.pop()
        for node in _nodes(entries[holder].value):
            match node:
                # A term has variables of its own, given where it is used.
                case ast.VariableReference() if not holder.startswith("-"):
                    found.variables.add(node.id.name)
                case ast.FunctionReference():
                    found.functions.add(node.id.name)
                case ast.MessageReference() | ast.TermReference():
                    other = "-" * isinstance(node, ast.TermReference) + node.id.name
                    if other in entries and other not in found.references:
                        waiting.append(other)
                    found.references.add(other)
    return found


def _nodes(node: object) -> Iterator[object]:
    from fluent.syntax import ast

    if isinstance(node, ast.BaseNode | list):
        yield node
        for inner in node if isinstance(node, list) else vars(node).values():
            yield from _nodes(inner)


def _check_files(files: list[Source], entries: _Entries, english: _Entries) -> None:
    where: dict[str, Source] = {}
    for source in files:
        _check_syntax(source)
        for name, entry in entries_in(source):
            try:
                if name in where:
                    raise CutcardError(f"is also in {where[name].path.name}: keep one")
                where[name] = source
                if entry.value is None:
                    raise CutcardError("has no text")
                _check_uses(name, entries, english)
                if source.catalogue == CONSOLE:
                    for_pages(entry.value)
            except CutcardError as error:
                raise CutcardError(f"{source.path}: {name} {error}") from None


def _check_syntax(source: Source) -> None:
    from fluent.syntax import ast

    for junk in parsed(source).body:
        if isinstance(junk, ast.Junk):
            line = source.text.count("\n", 0, junk.annotations[0].span.start) + 1  # type: ignore[union-attr]
            raise CutcardError(
                f"{source.path}, line {line}, is not valid Fluent: {junk.annotations[0].message}"
            )


def _check_uses(name: str, entries: _Entries, english: _Entries) -> None:
    used = uses(name, entries)
    if name in used.references:
        raise CutcardError("refers to itself")
    if missing := used.references - entries.keys():
        raise CutcardError(f"refers to {min(missing)}, which there is no message for")
    if unknown := used.functions - {"NUMBER", *FUNCTIONS}:
        raise CutcardError(
            f"calls {min(unknown)}, and the only functions are NUMBER and {', '.join(FUNCTIONS)}"
        )
    if name in english and used.variables - (given := uses(name, english).variables):
        has = ", ".join(f"${each}" for each in sorted(given)) or "no variables"
        raise CutcardError(f"uses ${min(used.variables - given)}, and is given {has}")
