"""A phrase as a message, and back."""

from functools import lru_cache

from cutcard import v1 as pb
from cutcard.phrases import Fixed, Money, Phrase, Value

# A field `x_phrase` stands beside each field `x` that holds a sentence.
FIELD_SUFFIX = "_phrase"


@lru_cache(maxsize=4096)
def encode(phrase: Phrase) -> pb.Phrase:
    """The message is shared: copy it, and never change it."""
    message = pb.Phrase(code=phrase.code)
    for name, value in phrase.arguments:
        match value:
            case Phrase():
                message.arguments.add(name=name, phrase=encode(value))
            case Money():
                message.arguments.add(name=name, money=pb.Phrase.Money(**value._asdict()))
            case Fixed():
                message.arguments.add(name=name, fixed=pb.Phrase.Fixed(**value._asdict()))
            case str():
                message.arguments.add(name=name, text=value)
            case int():
                message.arguments.add(name=name, number=value)
    return message


def decode(message: pb.Phrase) -> Phrase:
    return Phrase(message.code, tuple((argument.name, _value(argument)) for argument in message.arguments))


def _value(argument: pb.Phrase.Argument) -> Value:
    match argument.WhichOneof("value"):
        case "phrase":
            return decode(argument.phrase)
        case "money":
            return Money.of(argument.money.amount, argument.money)
        case "fixed":
            return Fixed(argument.fixed.units, argument.fixed.places)
        case "number":
            return argument.number
    return argument.text
