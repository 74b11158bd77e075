"""Turns one table's committed records into metrics and log lines. Neither ever holds a card."""

import time
from collections import deque

import structlog

from cutcard import v1 as pb
from cutcard.config.operators import UNNAMED
from cutcard.runtime.ops.metrics import Metrics, label
from cutcard.runtime.runner.committed import Committed
from cutcard.runtime.runner.turns import Job
from cutcard.table import SEATS, Table

_PACE_ROUNDS = 6
_FOLLOWS = (pb.WAGER_KIND_DOUBLE, pb.WAGER_KIND_SPLIT)
# After a start the same thing may still be due, with no event to say so.
_MOVES = ("due", "table_started")


class Observer:
    def __init__(self, table_id: str, table: Table, metrics: Metrics) -> None:
        self._id = table_id
        self._table = table
        self._metrics = metrics
        self.log = structlog.get_logger(table=table_id)
        self._round = table.round_id
        self._round_ends_ms: deque[int] = deque(maxlen=_PACE_ROUNDS)
        self._reader_was_up = False
        self._figures = metrics.by_table.add(table_id)
        if settings := table.latest_settings:
            metrics.add_currencies(settings)
        self._show_status()

    @property
    def rounds_per_hour(self) -> float:
        ends = self._round_ends_ms
        return (len(ends) - 1) * 3_600_000 / (ends[-1] - ends[0]) if ends and ends[-1] > ends[0] else 0.0

    def close(self) -> None:
        self._metrics.by_table.remove(self._id)

    def link(self, up: bool, why: str) -> None:
        self._figures.reader_up = up
        if up and self._reader_was_up:
            self._figures.reader_reconnects += 1
        self._reader_was_up |= up
        (self.log.info if up else self.log.warning)("reader up" if up else "reader down", detail=why)

    def committed(self, done: list[tuple[Job, Committed]]) -> None:
        moved_ms = 0
        for job, committed in done:
            if job.input.HasField("read"):
                self._read(job)
            for event in committed.events:
                kind = event.WhichOneof("kind")
                if kind in _MOVES:
                    moved_ms = committed.time_ms
                if kind == "decided":
                    self._decided(event.decided)
                elif kind == "player_event":
                    self._of_a_player(event.player_event)
                elif kind not in ("due", "card_dealt", "wager", "transfer"):
                    self._game(kind, event)
                    self._housekeeping(kind, event)
        if moved_ms:
            self._figures.round_progress_timestamp_seconds = moved_ms / 1000 if self._table.has_stakes else 0

    def _read(self, job: Job) -> None:
        match job.input.read.kind:
            case pb.READ_KIND_CARD:
                self._figures.cards += 1
                self._metrics.card_to_publish.observe(time.monotonic() - job.arrived_s)
            case pb.READ_KIND_MISREAD:
                self._figures.reader_misreads += 1
            case pb.READ_KIND_NOISE:
                self._figures.reader_bad_frames += 1
            case pb.READ_KIND_ALARM:
                self.log.warning("reader alarm", round=self._round, detail=job.input.read.detail)

    def _decided(self, decided: pb.Decided | pb.Chosen) -> None:
        self._metrics.by_choice[decided.choice].inc()
        if decided.timed_out:
            self._metrics.timeouts.inc()

    def _of_a_player(self, event: pb.PlayerEvent) -> None:
        metrics = self._metrics
        match event.WhichOneof("kind"):
            case "settled":
                self._settled(event.settled)
            case "chosen" if event.chosen.choice and event.chosen.ahead:
                metrics.decided_ahead.inc()
            case "chosen" if event.chosen.choice:
                self._decided(event.chosen)
            case "wager" if (wager := event.wager).state == pb.WAGER_STATE_FAILED:
                metrics.failed_follows.inc(wager.behind and wager.kind in _FOLLOWS)
            case "tip" if (tip := event.tip.wager).state == pb.WAGER_STATE_CONFIRMED:
                metrics.tips.labels(tip.currency).inc()
                metrics.tipped.labels(tip.currency).inc(tip.amount)

    def _game(self, kind: str | None, event: pb.Event) -> None:
        match kind:
            case "round_opened":
                self._round = event.round_opened.round
            case "round_ended":
                self._round_ended(event.round_ended)
            case "betting_closed":
                seats, crowded = len(event.betting_closed.seats), self._table.most_players > len(SEATS)
                self._figures.table_players = self._table.state().crowd.players if crowded else seats
            case "irregularity":
                slip = event.irregularity
                self._metrics.irregularities.labels(slip.code).inc()
                self._figures.table_irregularities += 1
                self.log.warning(
                    "irregularity", round=slip.round, code=slip.code, dealer=slip.dealer, remedy=slip.remedy
                )
            case "overdue":
                self._metrics.overdue.inc()
                due = label(pb.DueKind.Name(event.overdue.due), "DUE_KIND_")
                self.log.warning("overdue", round=self._round, due=due, dealer=event.overdue.dealer)
            case "halted":
                self.log.warning("halted", round=self._round, code=event.halted.code)
                self._show_status()
            case "halt_extended":
                causes = [cause.code for cause in event.halt_extended.causes]
                self.log.warning("halted for a further cause", round=self._round, codes=causes)
            case "ruling_made":
                ruling = event.ruling_made.ruling
                self._metrics.rulings.labels(ruling.WhichOneof("kind")).inc()
                self.log.info(
                    "ruling",
                    round=ruling.adjust.round
                    or ruling.adjust_hand.round
                    or ruling.void_settled.round
                    or self._round,
                    kind=ruling.WhichOneof("kind"),
                    supervisor=ruling.supervisor,
                    reason=ruling.reason,
                )
                self._show_status()

    def _housekeeping(self, kind: str | None, event: pb.Event) -> None:
        match kind:
            case "status_changed":
                status = label(pb.TableStatus.Name(event.status_changed.status), "TABLE_STATUS_")
                self.log.info("table status", status=status)
                self._show_status()
            case "proposal_closed":
                closed = event.proposal_closed
                outcome = label(pb.ProposalOutcome.Name(closed.outcome), "PROPOSAL_OUTCOME_")
                self.log.info(
                    "proposal closed", proposal=closed.proposal, outcome=outcome, by=closed.supervisor
                )
                self._show_status()
            case "table_started" | "resumed" | "ruling_proposed":
                self._show_status()
            case "dealer_changed":
                self.log.info("dealer changed", dealer=event.dealer_changed.dealer)
            case "reader_noted" if event.reader_noted.kind == "repeat":
                self._figures.reader_repeats += 1
            case "shoe_loaded":
                self.log.info("shoe loaded", shoe=event.shoe_loaded.shoe)
            case "settings_changed":
                self._metrics.add_currencies(event.settings_changed.after)
                if event.settings_changed.HasField("before"):
                    self.log.info("settings changed")

    def _round_ended(self, result: pb.RoundResult) -> None:
        metrics, outcome = self._metrics, "void" if result.void else "settled"
        self._figures.rounds[outcome] += 1
        self._round_ends_ms.append(result.ended_ms)
        for seat in result.seats:
            self._settled(seat)
        if not result.void:
            # A crowd shares its cards, so as a sample it is one large seat.
            played: list[pb.SeatResult | pb.CrowdTotal] = [*result.seats, *result.crowd]
            for currency in {seat.currency for seat in played}:
                seats = [seat for seat in played if seat.currency == currency]
                metrics.stakes.labels(currency).inc(sum(seat.staked for seat in seats))
                metrics.payouts.labels(currency).inc(sum(seat.paid for seat in seats))
                metrics.seat_results.labels(currency).inc(len(seats))
                metrics.stakes_squared.labels(currency).inc(sum(seat.staked**2 for seat in seats))
                metrics.net_squared.labels(currency).inc(sum(seat.paid - seat.staked for seat in seats) ** 2)
        self.log.info("round ended", round=result.round, outcome=outcome, seats=len(result.seats))

    def _settled(self, position: pb.SeatResult) -> None:
        labels = position.operator or UNNAMED, position.currency
        counted = [payout for payout in position.payouts if payout.outcome != pb.OUTCOME_VOID]
        self._metrics.turnover.labels(*labels).inc(sum(payout.wager.amount for payout in counted))
        self._metrics.operator_payouts.labels(*labels).inc(sum(payout.amount for payout in counted))

    def _show_status(self) -> None:
        self._figures.table_halted = self._table.halted
        state = self._table.state()
        self._figures.table_proposals = len(state.proposals)
        self._figures.table_open = state.status == pb.TABLE_STATUS_OPEN
        if state.status != pb.TABLE_STATUS_OPEN:
            self._figures.table_players = 0
