"""The frozen rounds use all that the release could do. The lists are the release's, and do not grow."""

import base64
import json
import re
import tomllib

import pytest

from cutcard import v1 as pb
from tests.releases.frozen import RELEASE, Site, stored

RULES = {
    "decks": set(range(1, 9)),
    "soft_17": {"stand", "hit"},
    "blackjack_pays": {"3:2", "6:5"},
    "hole_card": {"peek_ace_ten", "peek_ace", "no_peek", "none"},
    "dealer_blackjack_takes": {"all", "original"},
    "double_on": {"any", "9-11", "10-11"},
    "double_after_split": {True, False},
    "max_hands": {1, 2, 3, 4},
    "resplit_aces": {True, False},
    "hit_split_aces": {True, False},
    "split_deal": {"both_first", "one_at_a_time"},
    "surrender": {"none", "late", "early", "in_turn"},
    "insurance": {True, False},
    "even_money": {True, False},
    "stray_card": {"burn", "next_card"},
}
SLIPS_THAT_HALT = "early_draw missed_peek early_reveal impossible_card misread reader_gap shoe_empty".split()
OTHER_SLIPS = "wrongful_peek overdraw underdraw early_end wrongful_reveal".split()
OTHER_HALTS = "dealer_call supervisor replay_mismatch restored".split()
RULINGS = (
    "halt resume key_card correct_card insert_card strike_card void_seat void_round void_settled adjust "
    "pause close open approve resolve_transfer"
).split()
# The release numbered these from 1 with no gap.
OUTCOMES, EVENT_KINDS, COMMAND_KINDS = set(range(1, 10)), set(range(1, 34)), set(range(1, 13))


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    """Every record up to each table's last finished round, as a bundle has them."""
    found = []
    for name in ("rules", "sqlite"):
        site = Site(name, tmp_path_factory.mktemp(name))
        site.run("audit", "export", "--data=data", "--out=all.jsonl")
        lines = map(json.loads, (site.path / "all.jsonl").read_text().splitlines())
        found += [
            pb.Record.FromString(base64.b64decode(line["record"])) for line in lines if "record" in line
        ]
    return found


def events(records, kind):
    return [getattr(event, kind) for record in records for event in record.events if event.HasField(kind)]


@pytest.fixture(scope="module")
def rounds(records):
    """Each finished round, with the rules that it was played under."""
    found, rules = [], {}
    for record in records:
        for event in record.events:
            if event.HasField("settings_changed"):
                rules[record.table] = event.settings_changed.after.rules
            elif event.HasField("round_ended"):
                found.append((rules[record.table], event.round_ended))
    return found


def payouts(result):
    return [payout for seat in result.seats for payout in seat.payouts]


def test_a_round_was_settled_under_every_value_of_every_rule(rounds):
    settled = [rules for rules, result in rounds if not result.void]
    assert {option: {getattr(rules, option) for rules in settled} for option in RULES} == RULES


def test_every_outcome_was_paid(records, rounds):
    results = [result for _, result in rounds] + [each.after for each in events(records, "round_amended")]
    assert {payout.outcome for result in results for payout in payouts(result)} == OUTCOMES


def test_every_line_of_the_side_bets_and_insurance_was_paid(rounds):
    odds = {
        pb.WAGER_KIND_PERFECT_PAIRS: {-1, 6, 12, 25},
        pb.WAGER_KIND_TWENTY_ONE_PLUS_THREE: {-1, 5, 10, 30, 40, 100},
        pb.WAGER_KIND_INSURANCE: {-1, 2},
        pb.WAGER_KIND_DOUBLE: {-1, 0, 1},
        pb.WAGER_KIND_SPLIT: {-1, 0, 1},
    }
    paid = [
        p for _, result in rounds for p in payouts(result) if p.wager.amount and p.outcome != pb.OUTCOME_VOID
    ]
    assert {
        kind: {p.amount / p.wager.amount - 1 for p in paid if p.wager.kind == kind} for kind in odds
    } == odds


def test_both_blackjack_odds_were_paid_and_each_fraction_was_rounded(rounds):
    paid = [(rules, p) for rules, result in rounds for p in payouts(result)]
    assert {
        (rules.blackjack_pays, p.wager.amount, p.amount)
        for rules, p in paid
        if p.outcome == pb.OUTCOME_BLACKJACK
    } >= {("3:2", 1000, 2500), ("3:2", 505, 1262), ("6:5", 1000, 2200), ("6:5", 509, 1119)}
    assert {(p.wager.kind, p.outcome, p.wager.amount, p.amount) for _, p in paid} >= {
        (pb.WAGER_KIND_BET, pb.OUTCOME_SURRENDER, 505, 252),
        (pb.WAGER_KIND_INSURANCE, pb.OUTCOME_WIN, 252, 756),
    }


def test_every_irregularity_and_halt_happened(records):
    assert {each.code for each in events(records, "irregularity")} == {*SLIPS_THAT_HALT, *OTHER_SLIPS}
    assert {each.code for each in events(records, "halted")} == {*SLIPS_THAT_HALT, *OTHER_HALTS}


def test_every_ruling_was_made(records):
    made = events(records, "ruling_made")
    approvals = {"approve" for each in made if each.approved_by}
    assert {each.ruling.WhichOneof("kind") for each in made} | approvals == set(RULINGS)


def test_every_kind_of_event_and_command_is_there(records):
    assert {field.number for r in records for e in r.events for field, _ in e.ListFields()} == EVENT_KINDS
    assert {field.number for r in records for field, _ in r.input.command.ListFields()} == COMMAND_KINDS


def test_the_key_was_rotated(records):
    keys = {each.key for each in events([r for r in records if r.table == "pit"], "table_started")}
    assert keys == {(RELEASE / f"sqlite/{name}.pub").read_text().strip() for name in ("first", "latest")}


def test_the_config_has_every_key():
    def keys(section, where=""):
        for key, value in section.items():
            yield from keys(value, f"{where}{key}.") if isinstance(value, dict) else [f"{where}{key}"]

    config = tomllib.loads((RELEASE / "config/cutcard.toml").read_text())
    used = {
        re.sub(r"\.[A-Z]+\b", "", re.sub(r"^(defaults|tables\.\w+)", "table", key)) for key in keys(config)
    }
    assert set(stored("config-keys.json")) - used == set()
