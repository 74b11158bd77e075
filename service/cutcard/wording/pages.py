"""The console's catalogues, parsed, for the pages' own `say` to format.

A pattern is a list of parts. Each is a text, {"variable"}, {"message"} or {"select", "variants", "default"}.
"""

import json
from functools import cache
from typing import TYPE_CHECKING

from cutcard.errors import CutcardError
from cutcard.wording.catalogues import ENGLISH, languages, sources

if TYPE_CHECKING:
    from fluent.syntax import ast

FOLDER = "console"


@cache
def words_for_pages(language: str) -> str:
    """As JSON. What a language lacks is said in English."""
    messages = page_messages(ENGLISH) | page_messages(language)
    return json.dumps({"language": language, "languages": languages(), "messages": messages})


def page_messages(language: str) -> dict[str, list[object]]:
    from fluent.syntax import ast, parse

    return {
        "-" * isinstance(entry, ast.Term) + entry.id.name: _pattern(entry.value)
        for source in sources(language, FOLDER)
        for entry in parse(source, with_spans=False).body
        if isinstance(entry, ast.Message | ast.Term) and entry.value
    }


def _pattern(pattern: "ast.Pattern") -> list[object]:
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
                "variants": {_part(each.key): _pattern(each.value) for each in node.variants},
                "default": next(_part(each.key) for each in node.variants if each.default),
            }
    from fluent.syntax.serializer import serialize_expression

    assert isinstance(node, ast.Expression)
    raise CutcardError(
        f"the console's catalogues cannot use {serialize_expression(node).splitlines()[0]}: "
        "they take variables, references to messages and terms, and a choice by a variable"
    )
