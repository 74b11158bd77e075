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
from cutcard.wording.walking import Parts, kind_of, parts_in, possible_fields

M = TypeVar("M", bound=Message)


class _Route(NamedTuple):
    # The field of sentences that a field of phrases fills. Empty for a field that has phrases deeper in it.
    fills: str
    repeated: bool
    parts: Parts


def fill(message: M, language: Language = ENGLISH) -> M:
    """At every depth, and in place. Engine 1's first release stored sentences with no phrase, which stay."""
    for fills, repeated, parts in _routes(message.DESCRIPTOR, kind_of(message)):
        if not (found := parts(message)):
            continue
        if not fills:
            for inner in found:
                fill(inner, language)
        elif repeated:
            getattr(message, fills)[:] = [_sentence(each.SerializeToString(), language) for each in found]
        else:
            setattr(message, fills, _sentence(found[0].SerializeToString(), language))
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
def _routes(message: Descriptor, kind: str | None) -> list[_Route]:
    return [
        _Route(
            field.name.removesuffix(FIELD_SUFFIX) if _is_phrase(field) else "",
            field.is_repeated,
            parts_in(field),
        )
        for field in possible_fields(message, kind)
        if _leads_to_phrase(field, frozenset())
    ]


def _is_phrase(field: FieldDescriptor) -> bool:
    return bool(field.name.endswith(FIELD_SUFFIX))


def _leads_to_phrase(field: FieldDescriptor, above: frozenset[Descriptor]) -> bool:
    inner = field.message_type
    if inner is None or inner in above:
        return False
    return _is_phrase(field) or any(_leads_to_phrase(each, above | {inner}) for each in inner.fields)
