"""Fills a message's fields of sentences from the phrases beside them."""

from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from cutcard import v1 as pb
from cutcard.phrases.encoding import FIELD_SUFFIX, decode
from cutcard.refusal import Refused
from cutcard.wording.catalogues import ENGLISH, Language
from cutcard.wording.sentences import sentence

M = TypeVar("M", bound=Message)


class _Route(NamedTuple):
    # The field of sentences that a field of phrases fills. Empty for a field that has phrases deeper in it.
    fills: str
    repeated: bool


def fill(message: M, language: Language = ENGLISH) -> M:
    """At every depth, and in place. Engine 1's first release stored sentences with no phrase, which stay."""
    routes = _routes(message.DESCRIPTOR)
    for field, value in message.ListFields():
        if (route := routes.get(field)) is None:
            continue
        if not route.fills:
            for inner in value if route.repeated else (value,):
                fill(inner, language)
        elif route.repeated:
            getattr(message, route.fills)[:] = [
                _sentence(each.SerializeToString(), language) for each in value
            ]
        else:
            setattr(message, route.fills, _sentence(value.SerializeToString(), language))
    return message


def reword(message: M, language: Language) -> M:
    """In place, for a message that has its English sentences. So English costs nothing."""
    return message if language == ENGLISH else fill(message, language)


def why_refused(refused: Refused, language: Language) -> str:
    return sentence(refused.phrase, language) if refused.phrase else refused.message


@lru_cache(maxsize=8192)
def _sentence(encoded: bytes, language: Language) -> str:
    return sentence(decode(pb.Phrase.FromString(encoded)), language)


@cache
def _routes(message: Descriptor) -> dict[FieldDescriptor, _Route]:
    return {
        field: _Route(field.name.removesuffix(FIELD_SUFFIX) if _is_phrase(field) else "", field.is_repeated)
        for field in message.fields
        if _leads_to_phrase(field, frozenset())
    }


def _is_phrase(field: FieldDescriptor) -> bool:
    return bool(field.name.endswith(FIELD_SUFFIX))


def _leads_to_phrase(field: FieldDescriptor, above: frozenset[Descriptor]) -> bool:
    inner = field.message_type
    if inner is None or inner in above:
        return False
    return _is_phrase(field) or any(_leads_to_phrase(each, above | {inner}) for each in inner.fields)
