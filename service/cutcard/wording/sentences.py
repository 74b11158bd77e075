"""Makes the sentence for a phrase, from the Fluent catalogues in locales/."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from cutcard.phrases import Money, Phrase, Value
from cutcard.wording.amounts import priced
from cutcard.wording.catalogues import ENGLISH, sources

if TYPE_CHECKING:
    from fluent.runtime import FluentBundle


@cache
def catalogue(language: str) -> "FluentBundle":
    # Fluent takes a tenth of a second to load, and most commands word nothing.
    from fluent.runtime import FluentBundle, FluentResource

    bundle = FluentBundle([language], use_isolating=False)
    for source in sources(language):
        bundle.add_resource(FluentResource(source))
    return bundle


@lru_cache(maxsize=4096)
def sentence(phrase: Phrase) -> str:
    """A phrase that a later version made, and that this one cannot word, is shown as its code."""
    bundle = catalogue(ENGLISH)
    pattern = bundle.get_message(phrase.code).value if bundle.has_message(phrase.code) else None
    if pattern is None:
        return phrase.code
    arguments: dict[str, object] = {}
    for name, value in phrase.arguments:
        arguments[name] = f"{arguments[name]}, {_text(value)}" if name in arguments else _argument(value)
    return str(bundle.format_pattern(pattern, arguments)[0])


def _argument(value: Value) -> object:
    """A number stays one, so that a catalogue can choose a plural by it."""
    from fluent.runtime.types import fluent_number

    return fluent_number(value, useGrouping=False) if isinstance(value, int) else _text(value)


def _text(value: Value) -> str:
    match value:
        case Phrase():
            return sentence(value)
        case Money():
            return priced(value.amount, value)
    return str(value)
