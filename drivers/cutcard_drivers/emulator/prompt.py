"""Works an emulated reader from typed words."""

from cutcard_drivers import DriverError
from cutcard_drivers.card_table import parse_card
from cutcard_drivers.emulator.reader import EmulatedReader
from cutcard_drivers.shoe import Shoe

WORDS = "a card such as As or 10d, draw, misread, cut, again, unplug or replug"


def obey(word: str, reader: EmulatedReader, shoe: Shoe) -> str:
    """Do what the word says, and say what was done."""
    match word.lower():
        case "draw":
            if not shoe.remaining:
                shoe.shuffle()
            return obey(shoe.draw(), reader, shoe)
        case "misread":
            reader.misread()
        case "cut":
            if not reader.cut_card():
                raise DriverError("this reader cannot report a cut card: the dealer presses the button")
        case "again":
            if not reader.present_first_again():
                raise DriverError("only a reader of tags can tell that the same card has come out again")
        case "unplug":
            reader.unplug()
        case "replug":
            reader.replug()
        case _:
            if (card := parse_card(word)) is None:
                raise DriverError(f"{word[:20]!r} is not understood: type {WORDS}")
            reader.present(card)
            return card
    return word.lower()
