"""Makes the sentence for a phrase, in one language."""

from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from cutcard.phrases import Fixed, Money, Phrase, Value, phrase
from cutcard.wording.amounts import places_of, priced
from cutcard.wording.catalogues import ENGLISH, SERVICE, Language

if TYPE_CHECKING:
    pass

# A variant's key cannot hold a space, and the name of a pay table's line may.
FUNCTIONS: dict[str, Any] = {"KEY": lambda name: str(name).replace(" ", "_")}


class _Speaker:
    def __init__(self, language: Language) -> None:
        from fluent.runtime import FluentBundle
        from fluent.syntax.ast import Resource

        own = language.entries(SERVICE)
        english = language.fallback.entries(SERVICE) if language.fallback else {}
        self.codes = own.keys()
        # English is here too, for the messages that this language's own refer to.
        self.bundle: FluentBundle = FluentBundle([language.tag], FUNCTIONS, use_isolating=False)
        self.bundle.add_resource(Resource(list((english | own).values())))


@lru_cache(maxsize=256)
def load(language: Language) -> _Speaker:
    """It takes a tenth of a second, and the first sentence does it unless it has been done."""
    return _Speaker(language)


@lru_cache(maxsize=8192)
def sentence(phrase: Phrase, language: Language = ENGLISH) -> str:
    """A phrase that a later version made, and that this one cannot word, is shown as its code."""
    speaker = load(language)
    if phrase.code not in speaker.codes:
        # The whole of it, so that English words never get another language's plurals.
        return sentence(phrase, language.fallback) if language.fallback else phrase.code
    arguments: dict[str, object] = {}
    for name, value in phrase.arguments:
        if name in arguments:
            arguments[name] = f"{arguments[name]}, {_text(value, language)}"
        else:
            arguments[name] = _argument(value, language)
    pattern = speaker.bundle.get_message(phrase.code).value
    return str(speaker.bundle.format_pattern(pattern, arguments)[0]) if pattern else phrase.code


def _argument(value: Value, language: Language) -> object:
    """A number stays one, so that a catalogue can choose a plural by it."""
    from fluent.runtime.types import fluent_number

    match value:
        case int():
            # It may be an id, such as a proposal's.
            return fluent_number(value, useGrouping=False)
        case Fixed(units, places):
            number = Decimal(units).scaleb(-places)
            return fluent_number(number, minimumFractionDigits=places, maximumFractionDigits=places)
    return _text(value, language)


def _text(value: Value, language: Language) -> str:
    match value:
        case Phrase():
            return sentence(value, language)
        case Money() if language == ENGLISH:
            # The same words as below, in a tenth of the time: a crowd's payouts have thousands of amounts.
            return priced(value.amount, value)
        case Money():
            places = places_of(value)
            amount, currency = Fixed(value.amount, places or 0), value.currency
            words = phrase(
                "money-in-minor-units" if places is None else "money", amount=amount, currency=currency
            )
            return sentence(words, language)
    return str(value)
