"""The auditor earns its trust here: each test plants a bug in the service, and the campaign must name it."""

import dataclasses
import tempfile
import uuid

import pytest

from cutcard.backup.mending import Mender
from cutcard.blackjack.rules import choices, payouts
from cutcard.blackjack.side_bets.bet import SideBet
from cutcard.blackjack.side_bets.line import Shape
from cutcard.config import side_bets
from cutcard.journal import log
from cutcard.runtime.runner import recovery
from cutcard.runtime.runner.observer import Observer
from cutcard.runtime.runner.retries import Requests
from cutcard.runtime.runner.runner import Runner
from cutcard.runtime.runner.table_clock import TableClock
from cutcard.sim.campaign import setups
from cutcard.sim.campaign.auditor import Check
from cutcard.sim.campaign.episodes import Episode, run
from cutcard.sim.campaign.simulated import episode
from cutcard.table import Table, messages
from cutcard.table.dealing import cards
from cutcard.table.pit import rulings
from cutcard.table.players import ahead
from cutcard.table.procedure.procedure import Procedure
from cutcard.table.rounds.rounds import Rounds
from cutcard.table.session.physical_cards import PhysicalCards, Sighting
from cutcard.table.stakes.ledger import Ledger
from cutcard.table.stakes.settlement import Settlement
from cutcard.table.stakes.tips import Tips
from cutcard.wallet.outbox import Outbox
from cutcard.wallet.protocols import Call, Operation

ROUNDS = 20
MAX_EPISODES = 60
BUGS = []


def bug(check, words):
    """The finding must be of that check, and hold those words."""

    def register(plant):
        BUGS.append(pytest.param(plant, check, words, id=plant.__name__))

    return register


def wrap(patch, owner, name, wrapper):
    """`wrapper` is given the original, then the arguments."""
    original = getattr(owner, name)
    patch.setattr(owner, name, lambda *args, **keywords: wrapper(original, *args, **keywords))


def only(patch, *, seating=None, side_bet=None, **rules):
    """Narrows the set-ups, so that a bug soon shows."""
    if seating:
        patch.setattr(setups, "_SEATINGS", [each for each in setups._SEATINGS if seating in each])
    if side_bet:
        patch.setattr(setups, "_SIDE_BETS", [(side_bet, dict(setups._SIDE_BETS)[side_bet])] * 3)
    for rule, value in rules.items():
        patch.setitem(setups._RULES, rule, (value,))


@pytest.fixture(autouse=True)
def small_episodes(monkeypatch, tmp_path):
    monkeypatch.setattr(episode, "TABLES", episode.TABLES[:2])
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    # Counting every deal costs more than the episode.
    monkeypatch.setattr(side_bets, "_require_every_line_can_win", lambda *_: None)


@bug(Check.PAYOUT, "is owed")
def three_to_two_pays_seven_to_five(patch):
    patch.setitem(payouts._BLACKJACK_ODDS, "3:2", (7, 5))


@bug(Check.PAYOUT, "is owed")
def surrender_rounds_up(patch):
    wrap(patch, payouts, "_surrendered", lambda real, stake: real(stake + 1))


@bug(Check.PAYOUT, "is owed")
def a_side_bet_ignores_the_up_card(patch):
    wrap(
        patch,
        SideBet,
        "pay",
        lambda real, bet, stake, two, dealer: real(bet, stake, two, [two[0], *dealer[1:]]),
    )


@bug(Check.PAYOUT, "is owed")
def a_free_stake_wins_nothing(patch):
    only(patch, free_double=True, free_split=True)
    patch.setattr(payouts, "free_win", lambda *_: 0)


@bug(Check.PLAY, "the dealer stood on")
def the_dealer_does_not_draw_for_bust_it(patch):
    only(patch, side_bet="bust_it")
    patch.setattr(SideBet, "needs_dealers_hand", lambda *_: False)


@bug(Check.PLAY, "the dealer stood on")
def the_dealer_stands_on_sixteen(patch):
    wrap(patch, choices, "dealer_draws", lambda real, rules, hand: real(rules, [*hand, "As"]))


@bug(Check.BALANCE, "at the wallet")
def a_retried_win_is_paid_twice(patch):
    def with_a_new_id(real, *transfer):
        call = real(*transfer)
        return dataclasses.replace(call, id=str(uuid.uuid4())) if call.operation is Operation.WIN else call

    wrap(patch, Call, "of", with_a_new_id)


@bug(Check.BALANCE, "at the wallet")
def an_unanswered_debit_is_not_rolled_back(patch):
    wrap(patch, Ledger, "fail", lambda real, *args, **_: real(*args, nothing_taken=True))


@bug(Check.BALANCE, "at the wallet")
def a_restart_drops_the_wins_not_yet_sent(patch):
    def add(real, outbox, table, time_ms, transfer, retry=False, **keywords):
        if retry:
            outbox._delivered(transfer.id)
        else:
            real(outbox, table, time_ms, transfer, **keywords)

    wrap(patch, Outbox, "add", add)


@bug(Check.ANSWER, "was answered, and is not in the journal")
def a_command_is_acknowledged_before_its_commit(patch):
    def hasty(real, runner, job):
        real(runner, job)
        if job.key and runner._recorder.uncommitted and runner._recorder.uncommitted[-1][0] is job:
            job.answer(runner._recorder.uncommitted[-1][1])

    wrap(patch, Runner, "_apply", hasty)


@bug(Check.ANSWER, "in the journal twice")
def a_restart_forgets_request_ids(patch):
    patch.setattr(recovery, "_recent", lambda *_: (Requests(), b""))


@bug(Check.ANSWER, "a late")
def a_late_tap_lands_on_the_next_round(patch):
    wrap(patch, Rounds, "require", lambda real, rounds, named: real(rounds, rounds.id or named))


@bug(Check.STREAM, "subscriber")
def subscribers_hear_before_the_commit(patch):
    def hasty(real, runner, job):
        real(runner, job)
        if runner._recorder.uncommitted and runner._recorder.uncommitted[-1][0] is job:
            for subscriber in runner.subscribers:
                subscriber.deliver(runner, [runner._recorder.uncommitted[-1][1]])

    wrap(patch, Runner, "_apply", hasty)
    patch.setattr(Runner, "_deliver", lambda *_: None)


@bug(Check.SECRECY, "more than the up card")
def the_dealers_total_counts_the_hole_card(patch):
    def fill(real, into, felt):
        real(into, felt)
        into.total += bool(felt.hole and felt.hole.card[0] == "A")

    wrap(patch, messages, "fill_dealer_hand", fill)


@bug(Check.SECRECY, "a state names")
def a_state_shows_the_hole_card(patch):
    def state(real, table):
        shown, felt = real(table), table._state.rounds.felt
        if felt and felt.hole:
            shown.due.round += f" ({felt.hole.card})"
        return shown

    wrap(patch, Table, "state", state)


@bug(Check.SECRECY, "an update names")
def an_event_shows_a_burned_card(patch):
    wrap(patch, cards, "_burn_off_felt", lambda real, state, drawn, _: real(state, drawn, drawn.card))


@bug(Check.SECRECY, "output names a card")
def the_log_shows_each_read(patch):
    patch.setattr(Observer, "_read", lambda self, job: self.log.debug("read", card=job.input.read.card))


@bug(Check.CARD, "the journal has")
def a_read_is_dropped_before_the_journal(patch):
    wrap(patch, Runner, "take_read", lambda real, self, job: job.input.read.card == "Qh" or real(self, job))


@bug(Check.CARD, "is in no hand")
def a_queued_card_is_forgotten(patch):
    patch.setattr(cards, "discard", lambda *_: None)


@bug(Check.CARD, "the table played on")
def a_gap_does_not_halt(patch):
    patch.setattr(Procedure, "report_gap", lambda _: None)


@bug(Check.CARD, "where it takes two")
def one_supervisor_keys_in_a_card(patch):
    patch.setattr(rulings, "always_needs_second", lambda *_: False)


@bug(Check.VERIFY, "checkpoint")
def rounds_end_with_no_checkpoint(patch):
    patch.setattr(log, "calls_for_checkpoint", lambda record: record.input.HasField("start"))


@bug(Check.PAYOUT, "is owed")
def a_studios_own_bet_ignores_colour(patch):
    only(patch, side_bet="seeing_red")
    wrap(
        patch,
        Shape,
        "meets",
        lambda real, shape, line, bj: real(shape, dataclasses.replace(line, colour=""), bj),
    )


@bug(Check.PAYOUT, "in the crowd on seat")
def a_bet_behind_is_paid_on_the_seats_stake(patch):
    def backs(real, settlement, place):
        behind = place.player and settlement._felt and place in settlement._ledger.places
        seats = settlement._felt.boxes[place.seat].bet if behind else 0
        return [
            back._replace(amount=2 * seats) if behind and back.amount else back
            for back in real(settlement, place)
        ]

    only(patch, seating="bet_behind")
    wrap(patch, Settlement, "_backs", backs)


@bug(Check.PAYOUT, "in the crowd on seat")
def a_common_hand_pays_all_paths_alike(patch):
    only(patch, seating="seating")
    wrap(
        patch,
        Settlement,
        "_backs",
        lambda real, it, place: real(it, min(it._wagers))[:1] + real(it, place)[1:],
    )


@bug(Check.BALANCE, "at the wallet")
def the_crowd_is_paid_twice(patch):
    def pay(real, ledger, wager, amount):
        if wager.in_crowd:
            ledger.transfers.pay(ledger.round_id, wager, amount, 9)
        real(ledger, wager, amount)

    only(patch, seating="seating")
    wrap(patch, Ledger, "pay", pay)


@bug(Check.SECRECY, "an update names")
def a_common_hand_shows_the_hole_card(patch):
    def fill(real, into, felt):
        real(into, felt)
        if felt.hole:
            into.cards.append(felt.hole.card)

    only(patch, seating="seating")
    wrap(patch, messages, "fill_common", fill)


@bug(Check.PLAY, "a decision that it did not make")
def a_decision_ahead_always_stands(patch):
    def plan(real, state, round, seat, choice):
        real(state, round, seat, choice and choices.Choice.STAND)

    wrap(patch, ahead, "_plan", plan)


@bug(Check.PAYOUT, "were tipped")
def a_round_forgets_its_tips(patch):
    patch.setattr(Tips, "take_totals", lambda _: [])


@bug(Check.CARD, "the journal has")
def a_tag_that_is_seen_again_is_dealt_again(patch):
    patch.setattr(episode, "PROTOCOLS", ["rfid"])
    patch.setattr(PhysicalCards, "see", lambda *_: Sighting.NEW)


@bug(Check.STREAM, "the clock was put right")
def time_never_comes_back(patch):
    patch.setattr(TableClock, "jump", lambda _: None)


@bug(Check.STREAM, "subscriber")
def a_salvage_ignores_its_backup(patch):
    patch.setattr(episode, "_DAMAGE_RATE", 1)
    patch.setattr(Mender, "_in_backup", lambda *_: [])


@pytest.mark.parametrize(("plant", "check", "words"), BUGS)
def test_a_planted_bug_is_caught(plant, check, words, monkeypatch):
    # So that a short episode has its restarts.
    monkeypatch.setattr(episode, "_MEAN_UPDATES_BETWEEN_FAULTS", 40)
    plant(monkeypatch)
    found = []
    for seed in range(MAX_EPISODES):
        found += run(Episode(seed, 1, ROUNDS, "rounds")).outcome.findings
        if any(finding.check is check and words in finding.text for finding in found):
            return
    pytest.fail(f"the auditor found only {found}")


@pytest.mark.parametrize("seed", range(4))
def test_with_no_bug_nothing_is_found_however_thick_the_faults(seed, monkeypatch):
    monkeypatch.setattr(episode, "_MEAN_UPDATES_BETWEEN_FAULTS", 15)
    outcome = run(Episode(seed, 1, ROUNDS, "rounds")).outcome
    assert outcome.findings == []
    assert outcome.counts["service.crash"]
