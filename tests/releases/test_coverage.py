"""The frozen rounds use all that each release could do. A release's lists do not grow."""

import base64
import json
import tomllib
from collections import defaultdict

import pytest
from google.protobuf import descriptor_pb2, descriptor_pool
from google.protobuf.message import Message

from cutcard import v1 as pb
from tests.releases.frozen import HOME, RELEASES, Site, read, stored
from tests.releases.names import config_key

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
# Of each of these, the records have every value or kind that the release's protos list.
IN_FULL = "Outcome Event Command Input Ruling Choice WagerKind WagerState".split()
# What each release added to those lists.
GAINED = {
    "fcc1a28": {"rules": RULES, "slips_that_halt": SLIPS_THAT_HALT, "in_full": IN_FULL},
    "0.2.0": {
        "rules": {
            "charlie": {0, 5, 6, 7},
            "free_double": {True, False},
            "free_split": {True, False},
            "dealer_22": {"", "push"},
            "bet_behind": {True, False},
            "seating": {"", "common"},
        },
        "slips_that_halt": ["returned_card", "foreign_card"],
        "in_full": (
            "Act DueKind Offer OrderKind PlayerEvent ProposalOutcome TransferKind TransferState"
        ).split(),
    },
}


def gained(release, what):
    """By this release and those before it."""
    return [GAINED[each][what] for each in RELEASES[: RELEASES.index(release) + 1]]


@pytest.fixture(scope="module")
def records(release, tmp_path_factory):
    """Every record up to each table's last finished round, as a bundle has them."""
    found = []
    for name in ("rules", "sqlite"):
        site = Site(name, tmp_path_factory.mktemp(name), release=release)
        site.run(f"audit export --data=data {site.unsealing} --out=all.jsonl")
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


def test_a_round_was_settled_under_every_value_of_every_rule(release, rounds):
    settled = [rules for rules, result in rounds if not result.void]
    for values in gained(release, "rules"):
        assert {option: {getattr(rules, option) for rules in settled} for option in values} == values


def test_every_kind_of_input_event_ruling_and_outcome_is_there(release, records):
    used, waiting = defaultdict(set), [part for record in records for part in (record.input, *record.events)]
    for message in waiting:
        for field, value in message.ListFields():
            used[message.DESCRIPTOR.name].add(field.number)
            values = value if field.is_repeated else [value]
            if field.enum_type:
                used[field.enum_type.name].update(values)
            elif field.message_type and field.message_type.name not in ("Phrase", "Settings"):
                waiting += [each for each in values if isinstance(each, Message)]
    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(
        (HOME / release / "protos.binpb").read_bytes()
    ).file:
        pool.Add(file)
    missing = []
    for name in (name for names in gained(release, "in_full") for name in names):
        try:
            kinds = pool.FindEnumTypeByName(f"cutcard.v1.{name}").values[1:]
        except KeyError:
            kinds = pool.FindMessageTypeByName(f"cutcard.v1.{name}").oneofs_by_name["kind"].fields
        missing += [f"{name}.{kind.name}" for kind in kinds if kind.number not in used[name]]
    assert missing == []


@pytest.mark.parametrize("release", RELEASES[1:], indirect=True)
def test_every_line_of_every_built_in_pay_table_was_paid(release, rounds):
    """The first release journaled no pay tables."""
    bets = stored(release, "printed/config/check.json")["tables"]["bj1"]["side_bets"]
    lines = {(bet["name"], line["name"]) for bet in bets for line in bet["lines"]}
    assert len(bets) >= 7
    assert lines - {(p.wager.side_bet, p.line) for _, result in rounds for p in payouts(result)} == set()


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


def test_every_irregularity_and_halt_happened(release, records):
    halting = {code for codes in gained(release, "slips_that_halt") for code in codes}
    assert {each.code for each in events(records, "irregularity")} == {*halting, *OTHER_SLIPS}
    assert {each.code for each in events(records, "halted")} == {*halting, *OTHER_HALTS}


def test_the_key_was_rotated(release, records):
    keys = {each.key for each in events([r for r in records if r.table == "pit"], "table_started")}
    assert keys == {read(release, f"sqlite/{name}.pub").strip() for name in ("first", "latest")}


def test_the_config_has_every_key(release):
    def places(value, where=""):
        for section in value if isinstance(value, list) else [value]:
            for key, inner in section.items() if isinstance(section, dict) else ():
                yield where + key
                yield from places(inner, f"{where}{key}.")

    used = set(map(config_key, places(tomllib.loads(read(release, "config/cutcard.toml")))))
    assert set(stored(release, "config-keys.json")) - used == set()
