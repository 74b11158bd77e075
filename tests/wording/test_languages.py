"""Each language has every sentence, and a studio can add or reword one."""

import json
import re

import pytest
from fluent.syntax import ast, visitor

from cutcard import v1 as pb
from cutcard.blackjack.side_bets import built_in
from cutcard.config.service import ConfigError
from cutcard.phrases import Fixed, Money, phrase
from cutcard.wording import ENGLISH, Languages, checking, sentence
from cutcard.wording.catalogues import CONSOLE, SERVICE, built_in_sources
from cutcard.wording.pages import words_for_pages
from tests.cli.in_process import run_here
from tests.rig import make_config

BUILT_IN = Languages.find()
FINNISH, PORTUGUESE = BUILT_IN.choose("fi"), BUILT_IN.choose("pt-BR")
PLURALS = {"zero", "one", "two", "few", "many", "other"}
each_language = pytest.mark.parametrize("language", BUILT_IN.spoken[1:], ids=lambda each: each.tag)


class Choices(visitor.Visitor):
    """The codes that a message chooses by. Each language has plurals of its own."""

    def __init__(self, message):
        self.keys = set()
        self.visit(message)

    def visit_Variant(self, node):
        if isinstance(node.key, ast.Identifier) and node.key.name not in PLURALS:
            self.keys.add(node.key.name)
        self.generic_visit(node)


@each_language
def test_a_language_lacks_no_sentence_and_has_none_to_spare(language):
    """Add a new message to each folder of wording/locales."""
    assert checking.lacking(language) == []
    whole = language._replace(own=built_in_sources(language.tag))
    checking.check(language, whole.own)
    assert list(checking.warnings(whole)) == []


@each_language
@pytest.mark.parametrize("catalogue", [SERVICE, CONSOLE])
def test_a_translation_takes_the_same_arguments_and_knows_the_same_codes(language, catalogue):
    english, own = ENGLISH.entries(catalogue), language.entries(catalogue)
    differing = [
        name
        for name in english.keys() & own.keys()
        if checking.uses(name, own).variables != checking.uses(name, english).variables
        or Choices(english[name]).keys - Choices(own[name]).keys
    ]
    assert differing == []


def test_english_has_no_mistake_and_a_word_for_every_code():
    checking.check(ENGLISH, built_in_sources("en"))
    english = ENGLISH.entries(SERVICE)
    settings = {
        f.name for kind in (pb.Rules, pb.Limits, pb.Timers, pb.Settings) for f in kind.DESCRIPTOR.fields
    }
    wanted = {
        "setting": settings - {"rules", "limits", "timers", "side_bets", "currency"},
        "command": {field.name for field in pb.Command.DESCRIPTOR.oneofs_by_name["kind"].fields},
        "ruling": {field.name for field in pb.Ruling.DESCRIPTOR.oneofs_by_name["kind"].fields},
    }
    assert {name: Choices(english[name]).keys for name in wanted} == wanted


@each_language
def test_each_built_in_pay_line_has_a_name(language):
    bets = [each for each in vars(built_in).values() if hasattr(each, "lines") and hasattr(each, "title")]
    names = {line.name for bet in bets if not isinstance(bet, type) for line in bet.lines}
    worded = {name.replace(" ", "_") for name in names if re.search("[a-z]", name)}
    assert worded and worded <= Choices(language.entries(SERVICE)["line-name"]).keys


@pytest.mark.parametrize(
    ("language", "words"),
    [
        (FINNISH, "Ota kortti, Jää, Tuplaa, Jaa, Luovuta, Vakuutus, Jakaja"),
        (PORTUGUESE, "Sortear, Ficar, Dobrar, Dividir, Desistir, Seguro, Crupiê"),
    ],
)
def test_players_read_their_own_words(language, words):
    choices = ("hit", "stand", "double", "split", "surrender")
    ids = [*(f"term-choice_{each}" for each in choices), "term-offer_insurance", "felt-dealer"]
    page = json.loads(words_for_pages(language, BUILT_IN.tags))["messages"]
    assert ", ".join(page[id][0] for id in ids) == words
    said = [*(phrase(f"choice-{each}") for each in choices), phrase("offer-insurance")]
    assert ", ".join(sentence(each, language) for each in said) == words.lower().rpartition(", ")[0]


@pytest.mark.parametrize(
    ("made", "texts"),
    [
        (
            phrase("verbatim", text=Money(123456789, "EUR")),
            "1,234,567.89 EUR|1_234_567,89 EUR|EUR 1.234.567,89",
        ),
        (phrase("verbatim", text=Money(-5000, "JPY")), "-5,000 JPY|-5_000 JPY|JPY -5.000"),
        (phrase("verbatim", text=Money(1, "BTC", 8)), "0.00000001 BTC|0,00000001 BTC|BTC 0,00000001"),
        (
            phrase("verbatim", text=Money(2**63 - 1, "EUR")),
            "92,233,720,368,547,758.07 EUR|92_233_720_368_547_758,07 EUR|EUR 92.233.720.368.547.758,07",
        ),
        (phrase("verbatim", text=Fixed.rounded(99.5, 2)), "99.50|99,50|99,50"),
        (phrase("do-burn", cards=1), "Burn a card.|Polta kortti.|Queime uma carta."),
        (phrase("do-burn", cards=3), "Burn 3 cards.|Polta 3 korttia.|Queime 3 cartas."),
        (
            phrase("pays-line", line="mixed pair", odds=6),
            "mixed pair pays 6:1|sekapari maksaa 6:1|par misto paga 6:1",
        ),
        (phrase("pays-line", line="our own", odds=6), "our own pays 6:1|our own maksaa 6:1|our own paga 6:1"),
    ],
)
def test_each_language_has_its_own_numbers_and_plurals(made, texts):
    assert [sentence(made, each) for each in (ENGLISH, FINNISH, PORTUGUESE)] == texts.replace(
        "_", "\xa0"
    ).split("|")


@pytest.mark.parametrize(
    ("header", "tag"),
    [
        ("", "en"),
        ("fi", "fi"),
        ("FI-fi", "fi"),
        ("pt", "pt-BR"),
        ("pt_br", "pt-BR"),
        ("pt-PT, en", "pt-BR"),
        ("en-GB,fi;q=0.9", "en"),
        ("en;q=0.5, sv, fi;q=0.8", "fi"),
        ("fi;q=0, pt;q=0.1", "pt-BR"),
        ("sv, *", "en"),
        ("fi;q=lots,;;,../fi", "en"),
        ("x" * 100_000, "en"),
    ],
    ids=lambda value: value[:30],
)
def test_the_header_chooses_the_language(header, tag):
    assert BUILT_IN.choose(header).tag == tag


@pytest.mark.parametrize(
    "money", [Money(-123456, "EUR"), Money(5000, "JPY"), Money(1, "BTC", 8), Money(5000, "ZZZ")]
)
def test_english_amounts_are_the_same_by_the_catalogue_as_by_the_short_cut(money):
    said = phrase("verbatim", text=money)
    assert sentence(said, ENGLISH._replace(fallback=ENGLISH)) == sentence(said)


def studio(directory, files):
    for name, text in files.items():
        (path := directory / "locales" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return make_config(directory, locales="locales")


def test_a_studio_adds_a_language_and_rewords_others(tmp_path):
    polish = "do-burn = Spal { $cards } { $cards ->\n [one] kartę\n [few] karty\n *[many] kart\n}.\n"
    config = studio(
        tmp_path,
        {
            "PL/dealer.FTL": polish.replace("\n", "\r\n").encode("utf-16"),
            "PL/console/terms.ftl": "\N{BOM}term-choice_hit = Dobierz",
            "pt_br/ours.ftl": "choice-hit = pedir",
            "en/ours.ftl": "do-peek = Check the hole card.",
            "README.txt": "",
        },
    )
    languages, peek = config.languages, phrase("do-peek")
    assert languages.tags == ("en", "fi", "pl", "pt-BR")
    pl, pt, en = map(languages.choose, ("pl-PL", "pt-BR", ""))
    burns = [sentence(phrase("do-burn", cards=cards), pl) for cards in (1, 3, 5)]
    assert burns == ["Spal 1 kartę.", "Spal 3 karty.", "Spal 5 kart."]
    assert sentence(peek, pl) == sentence(peek, en) == "Check the hole card." != sentence(peek)
    assert [sentence(phrase(f"choice-{each}"), pt) for each in ("hit", "stand")] == ["pedir", "ficar"]
    page = json.loads(words_for_pages(pl, languages.tags))["messages"]
    assert (page["term-choice_hit"], page["term-choice_stand"]) == (["Dobierz"], ["Stand"])
    assert [warning.partition(" lacks ")[0] for warning in config.warnings] == ["locales: pl"]


@pytest.mark.parametrize(
    ("files", "error"),
    [
        ({}, "cannot read .*locales"),
        ({"a.ftl": ""}, "a.ftl is out of place: each language is a folder"),
        ({"sv/a.txt": ""}, "sv is out of place"),
        ({"swedish/a.ftl": ""}, "swedish is not named for a language"),
        ({"sv/a.ftl": "do-peek = Kika.\n\ndo-end = { $total\n"}, "a.ftl, line [34], is not valid Fluent"),
        ({"sv/a.ftl": "do-end = { $summa }"}, r"a.ftl: do-end uses \$summa, and is given \$total"),
        ({"sv/a.ftl": "do-peek = { a }\na = { $x }"}, r"do-peek uses \$x, and is given no variables"),
        ({"sv/a.ftl": "do-peek = { -kika }"}, "do-peek refers to -kika, which there is no message for"),
        ({"sv/a.ftl": "do-peek = { a }\na = { do-peek }"}, "do-peek refers to itself"),
        ({"sv/a.ftl": "do-end = { UPPER($total) }"}, "do-end calls UPPER"),
        ({"sv/a.ftl": "do-peek =\n  .title = Kika"}, "do-peek has no text"),
        ({"sv/a.ftl": "do-peek = A", "sv/b.ftl": "do-peek = B"}, "b.ftl: do-peek is also in a.ftl"),
        ({"sv/console/a.ftl": "felt-seat = { NUMBER($seat) }"}, "felt-seat cannot use NUMBER"),
        ({"sv/a.ftl": "do-peek = " + "{" * 5000 + '"a"' + "}" * 5000}, "a.ftl is nested too deeply"),
        ({"sv/a.ftl": "#" * 2**20 + "\n"}, "a.ftl is larger than the limit"),
    ],
)
def test_a_mistake_in_a_studios_files_is_named(tmp_path, files, error):
    with pytest.raises(ConfigError, match=f"^locales: .*{error}"):
        studio(tmp_path, files)


def test_config_check_warns_of_a_message_that_nothing_uses(tmp_path):
    studio(tmp_path, {"fi/ours.ftl": "do-peak = Kurkkaa."})
    (path := tmp_path / "cutcard.toml").write_text('locales = "locales"\ntables.bj1.reader.emulated = true')
    done = run_here("config", "check", path)
    assert done.returncode == 0
    assert "nothing uses the message do-peak: did you mean do-peek?" in done.stdout + done.stderr
