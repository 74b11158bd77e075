"""Checks that no supervisor did alone what needs two, and that each proposal is answered once."""

from collections import Counter

from cutcard import v1 as pb
from cutcard.sim.campaign.auditor.evidence import Breach, Check

_SETTING = {"key_card": "key_card"} | dict.fromkeys(
    ("correct_card", "insert_card", "strike_card"), "correction"
)


class Supervisors:
    def __init__(self) -> None:
        # As they were sent, with their cards.
        self._proposed: dict[int, pb.Ruling] = {}
        # By round, supervisor and currency.
        self._moved: Counter[tuple[str, str, str]] = Counter()

    def made(self, record: pb.Record, settings: pb.Settings, open_round: str) -> pb.Ruling | None:
        """Gives the ruling that took effect in this record, with its card."""
        given, made = record.input.command.rule.ruling, None
        for event in record.events:
            match event.WhichOneof("kind"):
                case "ruling_proposed":
                    self._proposed[event.ruling_proposed.id] = given
                case "proposal_closed":
                    proposed = self._proposed.pop(event.proposal_closed.proposal, None)
                    if proposed is None:
                        raise Breach(Check.PAYOUT, "it closes a proposal that was not waiting")
                    if event.proposal_closed.outcome == pb.PROPOSAL_OUTCOME_APPROVED:
                        made = proposed
                case "ruling_made":
                    if made is None and given.HasField("approve") and record.engine <= 1:
                        # Engine 1 does not say that a proposal has been closed.
                        made = self._proposed.pop(given.approve.proposal, None)
                    alone = made is None or made.supervisor == given.supervisor
                    made = made or given
                    self._check(
                        event.ruling_made, settings, open_round, alone=alone, adds_up=record.engine > 1
                    )
        return made

    def _check(
        self, made: pb.RulingMade, settings: pb.Settings, open_round: str, *, alone: bool, adds_up: bool
    ) -> None:
        """Engine 1 holds each ruling to the limit by itself, and later ones add up a round's."""
        ruling = made.ruling
        if alone and _SETTING.get(ruling.WhichOneof("kind") or "") in settings.second_supervisor_for:
            raise Breach(Check.CARD, f"{ruling.supervisor} ruled on a card alone, where it takes two")
        round_id = ruling.adjust.round or ruling.adjust_hand.round or ruling.void_settled.round or open_round
        for limits in settings.limits:
            if amount := made.effect.moved.get(limits.currency):
                key = round_id, ruling.supervisor, limits.currency
                self._moved[key] += amount * adds_up
                limited = limits.HasField("second_supervisor_above")
                if alone and limited and max(self._moved[key], amount) > limits.second_supervisor_above:
                    raise Breach(
                        Check.PAYOUT, f"{ruling.supervisor} moved too much alone in round {round_id}"
                    )
