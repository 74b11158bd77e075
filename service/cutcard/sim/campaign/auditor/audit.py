"""Walks each table's journal once, and hands every input and event to the check that it concerns."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor.answers import check_answers, check_stream, parts_of
from cutcard.sim.campaign.auditor.books import Books
from cutcard.sim.campaign.auditor.cards import Cards
from cutcard.sim.campaign.auditor.evidence import Breach, Check, Evidence, Finding, TableEvidence
from cutcard.sim.campaign.auditor.results import Judge
from cutcard.sim.campaign.auditor.rounds import Round
from cutcard.sim.campaign.auditor.secrecy import Secrecy, check_output
from cutcard.sim.campaign.auditor.supervisors import Supervisors
from cutcard.sim.campaign.auditor.tips import Tips

# Less than the least jump that the campaign makes and a table must notice, and more than a table rests.
_CLOCK_SLACK_MS = 600_000


def audit(
    evidence: Evidence, journal: Mapping[str, Sequence[pb.Record]], counts: Counter[str]
) -> list[Finding]:
    """Gives the first breach of each check at each table, and adds what it checked to `counts`."""
    books, findings = Books(), list(check_output(evidence.output))
    for table, seen in evidence.tables.items():
        records = journal[table]
        checks: list[Callable[[], None]] = [
            partial(check_answers, seen.answers, records),
            partial(check_stream, seen.updates, records),
            partial(_check_clock, evidence.ended_ms, records),
            partial(_Walk(seen, books, counts).through, records),
        ]
        for check in checks:
            try:
                check()
            except Breach as breach:
                findings.append(Finding(breach.check, f"table {table}: {breach}"))
        counts["checked.records"] += len(records)
        counts["checked.answers"] += len(seen.answers)
        counts["checked.cards"] += len(seen.drawn)
        counts["checked.states"] += len(seen.states)
    counts["checked.payouts"] += books.payouts
    counts["games.tips"] += len(books.tips)
    counts["checked.lines of log and metrics"] += len(evidence.output)
    # After another breach the books are incomplete.
    if evidence.moved is not None and not findings:
        findings += books.check_balances(evidence.moved)
        counts["checked.balances"] += len(evidence.moved)
    return findings


def _check_clock(ended_ms: int | None, records: Sequence[pb.Record]) -> None:
    if ended_ms and records and abs(off_ms := records[-1].input.time_ms - ended_ms) > _CLOCK_SLACK_MS:
        raise Breach(Check.STREAM, f"the clock was put right, and its last record is {off_ms // 1000} s out")


class _Walk:
    def __init__(self, seen: TableEvidence, books: Books, counts: Counter[str]) -> None:
        self._seen = seen
        self._books = books
        self._counts = counts
        self._cards = Cards()
        self._secrecy = Secrecy()
        self._supervisors = Supervisors()
        self._settings = pb.Settings()
        self._round = Round("", self._settings)
        self._tips = Tips()
        self._due = pb.Due()
        # For the last decision that was due. The timer may yet wait for a wallet before it decides.
        self._time_is_up = False
        self._time_ms = 0
        self._spoken_of: list[str] = []

    def through(self, records: Sequence[pb.Record]) -> None:
        states: defaultdict[int, list[pb.TableState]] = defaultdict(list)
        for state in self._seen.states:
            states[state.sequence].append(state)
        for sequence, record in enumerate(records, 1):
            try:
                self._take(record)
                for update in self._seen.updates[sequence - 1 : sequence]:
                    self._secrecy.check_update(update, self._spoken_of)
                for state in states.get(sequence, ()):
                    self._secrecy.check_state(state)
            except Breach as breach:
                raise Breach(breach.check, f"record {sequence}: {breach}") from None
        self._cards.compare(self._seen.drawn)

    def _take(self, record: pb.Record) -> None:
        given = record.input
        if given.time_ms < self._time_ms and not given.HasField("clock_jumped"):
            raise Breach(Check.STREAM, "its time is before that of the record before")
        self._time_ms, self._spoken_of = given.time_ms, []
        self._counts["checked.shared records"] += given.HasField("batch")
        self._counts["checked.records that carry on"] += given.HasField("carry_on")
        if ruling := self._supervisors.made(record, self._settings, self._round.id):
            self._cards.take_ruling(given.sequence, ruling)
        for part in parts_of(record):
            self._take_input(*part)

    def _take_input(self, given: pb.Input, events: Sequence[pb.Event]) -> None:
        if given.read.kind == pb.READ_KIND_CARD:
            self._cards.take_read(given.sequence, given.read.card)
            if given.read.physical.tag:
                raise Breach(Check.SECRECY, "it holds a card's tag")
        elif given.HasField("command") and not (events and events[0].HasField("refused")):
            self._round.take_command(given.command, self._due)
        self._time_is_up |= given.HasField("timeout") and self._due.kind == pb.DUE_KIND_DECISION
        blind = (given.read.kind == pb.READ_KIND_GAP or given.start.reader_gap) and self._round.in_play
        for event in events:
            if not self._take_play(kind := event.WhichOneof("kind"), event, given):
                self._take_other(kind, event, given)
        # What is due is not said while a crowd's work runs on.
        if blind and self._due.kind != pb.DUE_KIND_RULING and not any(e.HasField("halted") for e in events):
            raise Breach(Check.CARD, "a card may have been missed in mid-round, and the table played on")

    def _take_play(self, kind: str | None, event: pb.Event, given: pb.Input) -> bool:
        match kind:
            case "due":
                self._due = event.due
                self._time_is_up &= event.due.kind in (pb.DUE_KIND_WALLET, pb.DUE_KIND_RULING)
            case "card_dealt":
                self._cards.set_fate(event.card_dealt.read, pb.FATE_DEAL)
                self._secrecy.deal(event.card_dealt, self._cards.face(event.card_dealt.read))
            case "wager":
                self._round.take_wager(event.wager)
            case "decided":
                position = self._round.positions[event.decided.seat, ""]
                self._counts["games.decisions made ahead"] += position.ahead
                position.take_decision(event.decided, by_timer=self._time_is_up)
            case "player_event":
                self._take_players(event.player_event, given)
            case "offer_answered":
                self._round.positions[event.offer_answered.seat, ""].take_offer(event.offer_answered.offer)
            case "revealed":
                allowed = given.command.act.act == pb.ACT_REVEAL or self._settings.assume_reveal
                self._secrecy.turn(event.revealed.card, allowed=allowed)
            case "round_opened":
                self._round = Round(event.round_opened.round, self._settings)
                self._secrecy.open_round(self._round.id, self._round.rules)
            case "ruling_proposed":
                self._spoken_of.append(event.ruling_proposed.standing.round)
                self._secrecy.propose(given.command.rule.ruling)
            case "round_decided":
                self._round.decided = True
            case "round_ended":
                self._end_round(event.round_ended)
            case _:
                return False
        return True

    def _take_players(self, event: pb.PlayerEvent, given: pb.Input) -> None:
        self._spoken_of.append(event.round)
        if event.HasField("tip"):
            if self._tips.take(event.tip, given):
                self._books.tips.append(event.tip.wager)
        elif event.HasField("amended"):
            self._books.compare_position(event.amended.after)
        else:
            self._round.take_players(event, by_timer=self._time_is_up)

    def _take_other(self, kind: str | None, event: pb.Event, given: pb.Input) -> None:
        match kind:
            case "seat_changed" if event.seat_changed.cause == "leaving":
                self._round.positions[event.seat_changed.seat, ""].leaving = True
            case "dealer_changed":
                self._tips.dealer = event.dealer_changed.dealer
            case "reader_noted" if event.reader_noted.kind == "repeat":
                self._cards.set_fate(given.sequence, pb.FATE_STRIKE)
            case "card_set_aside":
                self._cards.set_fate(event.card_set_aside.read, event.card_set_aside.fate)
            case "shoe_loaded":
                self._cards.load_shoe()
            case "shoe_retired":
                self._cards.retire_shoe(event.shoe_retired)
            case "settings_changed":
                self._settings = event.settings_changed.after
            case "irregularity":
                self._counts[f"irregularities.{event.irregularity.code}"] += 1
            case "halted" | "halt_extended":
                for cause in getattr(event, kind).causes:
                    if cause.code == "replay_mismatch":
                        raise Breach(Check.SERVICE, cause.text)
            case "ruling_made":
                ruling = event.ruling_made.ruling
                self._round.take_ruling(ruling)
                self._books.take_ruling(ruling)
                self._counts[f"rulings.{ruling.WhichOneof('kind')}"] += 1
            case "round_mended":
                self._secrecy.mend(event.round_mended)
            case "round_amended":
                self._spoken_of.append(event.round_amended.after.round)
                self._books.compare(event.round_amended.after)

    def _end_round(self, result: pb.RoundResult) -> None:
        self._secrecy.end_round(result)
        self._spoken_of.append(result.round)
        judge = Judge(self._round, result, self._cards.close_round(result))
        judge.judge()
        self._books.enter(result, self._round.settled.values())
        self._tips.end_round(result)
        self._count_games(judge)
        self._round = Round("", self._settings)
        self._counts["checked.rounds"] += 1

    def _count_games(self, judge: Judge) -> None:
        counts, crowd = self._counts, "places on a common hand" if self._round.common else "bets behind"
        for (seat, player), hands in judge.hands.items():
            counts[f"games.{crowd if player else 'seats played'}"] += 1
            counts["games.side bets"] += len(self._round.positions[seat, player].stakes()) - 1
            counts["games.Charlies"] += sum(hand.charlie for hand in hands)
            counts["games.free stakes"] += sum(hand.free_double + hand.free_split for hand in hands)
