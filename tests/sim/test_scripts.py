"""Round scripts on the offline table."""

import io
import json
import re
from pathlib import Path
from random import Random

import pytest

from cutcard.errors import CutcardError
from cutcard.sim.scripts import Offline, parse_line, play, read_scripts
from tests.table.oracle import Cards, Round, random_rules

CASES = [
    parse_line(line, number)
    for path in sorted((Path(__file__).parents[1] / "cases").glob("*.jsonl"))
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
]
GOOD = {"bets": {"1": 1000}, "play": "Th 9d K♣ 8s stand"}


async def result_of(script):
    return await play(parse_line(script if isinstance(script, str) else json.dumps(script), 3), Offline())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
async def test_case(case):
    assert case.expect
    assert (await play(case, Offline())).differences() == []


async def test_the_examples_in_the_docs_give_what_they_say():
    page = (Path(__file__).parents[2] / "docs" / "round-scripts.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\$ echo '(.*)' \| cutcard play.*\n(.*)", page, re.MULTILINE)
    assert examples
    for script, output in examples:
        assert (await play(parse_line(script, 1), Offline())).document() == json.loads(output)


@pytest.mark.parametrize("scripted", [False, True])
async def test_random_scripts_on_every_mix_of_rules(scripted):
    for seed in range(400):
        random = Random(seed)
        rules = random_rules(random)
        round = Round(random, rules, Cards(random, rules["decks"]), 0.05 * scripted)
        if "reader_gap" not in round.codes:
            assert (await result_of(round.script(scripted))).document() == {
                "id": "3",
                "status": "settled",
                "net": {str(seat): net for seat, net in round.nets.items()},
                "irregularities": round.codes,
            }


@pytest.mark.parametrize(
    ("script", "says"),
    [
        ("{", "not JSON"),
        ("[]", "must be a JSON object"),
        ("[" * 100_000, "too deep"),
        ('{"bets": {"1": 5, "1": 6}}', "given twice"),
        (GOOD | {"rules": {"decks": 9}}, "1, 2, 3"),
        (GOOD | {"rules": "live"}, "rules must be"),
        (GOOD | {"bets": {}}, "bets is empty"),
        (GOOD | {"bets": {"8": 5}}, "seat '8'"),
        *((GOOD | {"bets": {"1": stake}}, "whole number") for stake in (0, -5, 1.5, True, "9", 10**11 + 1)),
        (GOOD | {"side_bets": {"2": {"21+3": 5}}}, "no bet"),
        (GOOD | {"side_bets": {"1": {"lucky": 5}}}, "perfect_pairs, 21+3, hot_3"),
        (GOOD | {"dealer": "sloppy"}, "faultless"),
        (GOOD | {"expect": "settled"}, "expect must be"),
        (GOOD | {"play": ["Th"]}, "play must be text"),
        (GOOD | {"play": "Th " * 200_001}, "limit is 200,000"),
        (GOOD | {"play": "Th 1x"}, "token 2, '1x': it is neither a card"),
        (GOOD | {"play": "Th 9:insure"}, "write an offer"),
        (GOOD | {"play": "Th timeout"}, "no decision is due (due: a card for the dealer)"),
        (GOOD | {"play": "Th 6d 2c Ts double"}, "seat 1 cannot double on 12: this table doubles on 9-11"),
    ],
    ids=lambda value: str(value)[-30:],
)
async def test_a_bad_line_says_what_is_wrong(script, says):
    result = await result_of(script)
    assert result.failed and "net" not in result.document()
    assert result.error.startswith("line 3") and says in result.error


async def test_a_field_in_another_letter_case_is_not_ignored():
    script = {"Rules": {"Blackjack_Pays": "6:5"}, "BETS": {"1": 1000}, "play": "Ah 6d Kc Ts", "note": [1]}
    assert (await result_of(script)).document()["net"] == {"1": 1200}


async def test_a_whole_number_may_have_a_point():
    assert (await result_of(GOOD | {"bets": {"1": 1000.0}})).document()["net"] == {"1": 1000}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_file_as_people_save_it(encoding):
    line = json.dumps(GOOD, ensure_ascii=False)
    data = f"{line}\r\n \r\n{line}".encode(encoding)
    assert list(read_scripts(io.BytesIO(data), "f")) == [parse_line(line, 1), parse_line(line, 3)]


def test_damaged_bytes_spoil_only_their_own_line():
    line = json.dumps(GOOD, ensure_ascii=False)
    bad, good = read_scripts(io.BytesIO(b'{"id": "\x81\0"}\n' + line.encode()), "f")
    assert "line 1" in bad.error and good == parse_line(line, 2)


def test_a_file_that_is_not_text_is_refused_whole():
    with pytest.raises(CutcardError, match="not a text file"):
        read_scripts(io.BytesIO(b"\x89PNG\r\n\x1a\n\0\0\0"), "f")
