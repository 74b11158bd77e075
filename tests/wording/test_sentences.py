"""Every phrase that the code can make has a sentence, with the arguments that the code gives it."""

import ast
from pathlib import Path

import pytest
from fluent.syntax import FluentParser, visitor

import cutcard
from cutcard import v1 as pb
from cutcard.blackjack.round.phases import Phase
from cutcard.blackjack.rules.choices import Choice, Offer
from cutcard.phrases import Money, either, listed, phrase, verbatim
from cutcard.phrases.encoding import decode, encode
from cutcard.table import CODES, Table, awaited
from cutcard.wording import fill, sentence
from tests.table.game import Game

SOURCE = Path(cutcard.__file__).parent


def made_in_the_source():
    """Each code with its arguments' names. A code that is put together when it is needed is listed here."""
    put_together = [
        *(each.phrase for each in (*Choice, *Offer)),
        *(awaited(phase, 1) for phase in Phase),
        *(each for kind in CODES.values() for each in (kind.happened, kind.remedy)),
        listed(1),
    ]
    found = [(each.code, {name for name, _ in each.arguments}) for each in put_together]
    for path in SOURCE.rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(text)) if "phrase(" in text else ():
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "phrase":
                first = node.args[0]
                codes = [first.body, first.orelse] if isinstance(first, ast.IfExp) else [first]
                names = {keyword.arg for keyword in node.keywords}
                found += [(code.value, names) for code in codes if isinstance(code, ast.Constant)]
    return found


class Variables(visitor.Visitor):
    def __init__(self, message):
        self.names = set()
        self.visit(message)

    def visit_VariableReference(self, node):
        self.names.add(node.id.name)


def catalogue(language):
    found = {}
    for path in (SOURCE / "wording" / "locales" / language).glob("*.ftl"):
        for entry in FluentParser().parse(path.read_text(encoding="utf-8")).body:
            assert type(entry).__name__ != "Junk", (path.name, entry.content)
            if type(entry).__name__ == "Message":
                assert entry.id.name not in found
                found[entry.id.name] = Variables(entry).names
    return found


def test_the_catalogue_and_the_code_have_the_same_phrases():
    english, made = catalogue("en"), made_in_the_source()
    assert set(english) == {code for code, _ in made}
    assert [code for code, given in made if not english[code] <= given] == []


@pytest.mark.parametrize(
    ("made", "text"),
    [
        (phrase("do-burn", cards=1), "Burn a card."),
        (phrase("do-burn", cards=3), "Burn 3 cards."),
        (phrase("the-burned-card", number=1234567), "Burned card 1234567"),
        (awaited(Phase.CARD, 0), "a card for the dealer"),
        (listed(1, "two", Money(300, "EUR"), Choice.HIT.phrase), "1, two, 3.00 EUR, hit"),
        (either(Offer.INSURANCE.phrase, Offer.EVEN_MONEY.phrase), "insurance or even money"),
        (verbatim("{ $seat } <b>"), "{ $seat } <b>"),
        (phrase("from-a-later-version", seat=1), "from-a-later-version"),
    ],
)
def test_a_phrase_survives_the_journal_and_gives_its_sentence(made, text):
    assert sentence(decode(pb.Phrase.FromString(encode(made).SerializeToString()))) == text


def test_the_table_makes_no_sentence_and_filling_adds_them_at_every_depth():
    game = Game()
    game.deal("Th 9d Kc 8s stand reveal 2c end")
    table = Table("t")
    events = [event for given, _ in game.records for event in table.apply(given)]
    sentences = ("Betting is open.", "Burn that card: the dealer stands on 17.", "20 beats 17 and pays 1:1")
    assert not any(text in str(events) for text in sentences)
    filled = str([fill(event) for event in events])
    assert all(text in filled for text in sentences)


def test_a_sentence_that_was_stored_with_no_phrase_stays():
    assert fill(pb.Event(halted={"text": "As it was said."})).halted.text == "As it was said."
