"""The console's catalogues, parsed, for the pages' own `say` to format.

A pattern is a list of parts. Each is a text, {"variable"}, {"message"} or {"select", "variants", "default"}.
"""

import json
from functools import lru_cache
from typing import TYPE_CHECKING

from cutcard.errors import CutcardError
from cutcard.wording.catalogues import CONSOLE, Language

if TYPE_CHECKING:
    from fluent.syntax import ast


@lru_cache(maxsize=256)
def words_for_pages(language: Language, tags: tuple[str, ...]) -> str:
    """As JSON. What a language lacks is said in English."""
    entries = (language.fallback or language).entries(CONSOLE) | language.entries(CONSOLE)
    messages = {name: for_pages(entry.value) for name, entry in entries.items() if entry.value}
    return json.dumps({"language": language.tag, "languages": tags, "messages": messages})


def for_pages(pattern: "ast.Pattern") -> list[object]:
    return [_part(element) for element in pattern.elements]


def _part(node: "ast.SyntaxNode") -> object:
    from fluent.syntax import ast

    match node:
        case ast.TextElement() | ast.NumberLiteral():
            return node.value
        case ast.StringLiteral():
            return node.parse()["value"]
        case ast.Identifier():
            return node.name
        case ast.Placeable():
            return _part(node.expression)
        case ast.VariableReference():
            return {"variable": node.id.name}
        case ast.MessageReference(attribute=None):
            return {"message": node.id.name}
        case ast.TermReference(attribute=None, arguments=None):
            return {"message": f"-{node.id.name}"}
        case ast.SelectExpression(selector=ast.VariableReference() as selector):
            return {
                "select": selector.id.name,
                "variants": {_part(each.key): for_pages(each.value) for each in node.variants},
                "default": next(_part(each.key) for each in node.variants if each.default),
            }
    from fluent.syntax.serializer import serialize_expression

    assert isinstance(node, ast.Expression)
    raise CutcardError(
        f"cannot use {serialize_expression(node).splitlines()[0]}: "
        "the console's messages take variables, references to messages and terms, and a choice by a variable"
    )
