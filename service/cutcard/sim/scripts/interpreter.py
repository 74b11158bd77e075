"""Plays a script's tokens on a table. It knows the notation; only the table knows the game."""

from collections.abc import Sequence

from cutcard import engines
from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import CardError, parse_card
from cutcard.sim.scripts.result import Result
from cutcard.sim.scripts.script import SEAT_NAMES, BadLine, Script
from cutcard.sim.scripts.venue import ScriptTable, Venue
from cutcard.table import (
    CHOICES,
    MAX_PLAYERS,
    MAX_STAKE,
    PHASES_BY_KIND,
    SEATS,
    awaited,
    rules_to_proto,
    side_bet_to_proto,
)
from cutcard.wording import fill, sentence

_CHOICES = {str(choice): number for choice, number in CHOICES.items()}
_OFFERS = {"insure": pb.OFFER_INSURANCE, "even_money": pb.OFFER_EVEN_MONEY, "surrender": pb.OFFER_SURRENDER}
_ACTS = {"peek": pb.ACT_PEEK, "reveal": pb.ACT_REVEAL, "end": pb.ACT_END}
_IMPLIED = {pb.DUE_KIND_PEEK: pb.ACT_PEEK, pb.DUE_KIND_REVEAL: pb.ACT_REVEAL, pb.DUE_KIND_END: pb.ACT_END}
_RULINGS = ("resume", "void")
_SCRIPTED_ONLY = (*_ACTS, "??", *_RULINGS)

# Only the `timeout` token is meant to fire this timer, and the others are off.
_DECISION_MS = 600_000


class _Refused(Exception):
    """The token cannot be played."""


async def play(script: Script | BadLine, venue: Venue) -> Result:
    if isinstance(script, BadLine):
        return Result(script, "refused", error=script.error)
    async with venue.table(_settings(script)) as table:
        return await _Performance(script, table).run()


def _settings(script: Script) -> pb.Settings:
    no_limits = pb.Limits(
        currency="EUR", min_bet=1, max_bet=MAX_STAKE, min_side_bet=1, max_side_bet=MAX_STAKE
    )
    return pb.Settings(
        rules=rules_to_proto(script.rules),
        side_bets=[side_bet_to_proto(bet) for bet in script.pay_tables],
        limits=[no_limits],
        timers=pb.Timers(decision_ms=_DECISION_MS),
        max_players=MAX_PLAYERS if script.rules.allows_crowd else 0,
        engine=engines.CURRENT.number,
    )


def _player(seat: int) -> str:
    return f"seat-{seat}"


class _Performance:
    def __init__(self, script: Script, table: ScriptTable) -> None:
        self._script = script
        self._table = table
        self._due = pb.Due()
        self._codes: list[str] = []
        self._ended: pb.RoundResult | None = None
        self._positions: list[pb.SeatResult] = []
        self._common = script.rules.common
        # The players with no seat, as a token spells them, and those of them who have taken an offer.
        self._names = {name.lower(): name for name in (script.bets if self._common else script.behind)}
        self._answered: set[str] = set()
        # What was due when the token in hand was played.
        self._was_due = ""

    async def run(self) -> Result:
        where = "before the first token"
        try:
            await self._place_bets()
            for place, token in enumerate(self._script.tokens, 1):
                where = f"token {place}, {token[:40]!r}"
                await self._play(token)
                await self._imply_acts()
            where = "after the last token"
            await self._decline_offers()
        except _Refused as refusal:
            error = f"line {self._script.number}, {where}: {refusal} (due: {self._was_due})"
            return Result(self._script, "refused", tuple(self._codes), error=error)
        codes = tuple(self._codes)
        if self._ended is not None:
            ended, positions = self._ended, tuple(self._positions)
            return Result(
                self._script, "void" if ended.void else "settled", codes, ended, positions=positions
            )
        return Result(
            self._script, "halted" if self._halted else "unfinished", codes, prompt=fill(self._due).text
        )

    @property
    def _halted(self) -> bool:
        return self._due.kind == pb.DUE_KIND_RULING

    @property
    def _awaited(self) -> str:
        return sentence(awaited(PHASES_BY_KIND[self._due.kind], self._due.seat, common=self._common))

    async def _place_bets(self) -> None:
        await self._send(pb.Command(sign_in=pb.SignInRequest(dealer="dealer")))
        await self._send(pb.Command(change_shoe=pb.ChangeShoeRequest()))
        for key, amount in self._script.bets.items():
            side_bets, seat = self._script.side_bets.get(key, {}), SEAT_NAMES.get(key, 0)
            bet = pb.PlaceBetRequest(
                round=self._due.round,
                seat=seat,
                player=_player(seat) if seat else key,
                amount=amount,
                side_bets=[pb.SideStake(name=name, amount=stake) for name, stake in side_bets.items()],
            )
            await self._send(pb.Command(place_bet=bet))
        for name, (seat, amount, follow) in self._script.behind.items():
            behind = pb.Behind(skip_doubles="double" not in follow, skip_splits="split" not in follow)
            bet = pb.PlaceBetRequest(
                round=self._due.round, seat=seat, player=name, amount=amount, behind=behind
            )
            await self._send(pb.Command(place_bet=bet))
        await self._act(pb.ACT_CLOSE_BETTING)

    async def _play(self, token: str) -> None:
        word = token.lower()
        self._require_open()
        if word in _SCRIPTED_ONLY and not self._script.scripted:
            raise _Refused('a faultless dealer has no such token: set "dealer": "scripted"')
        if self._halted != (word in _RULINGS):
            raise _Refused(
                "only resume or void can follow a halt" if self._halted else "the table is not halted"
            )
        if word in _RULINGS:
            await self._rule(word)
        elif word == "??":
            self._take(await self._table.draw(None))
        elif word.partition(":")[0] in self._names and ":" in word:
            await self._play_named(*word.split(":", 1))
        elif ":" in word:
            await self._take_offer(word)
        else:
            await self._decline_offers()
            self._require_open()
            await self._move(word)

    async def _move(self, word: str) -> None:
        if word in _ACTS:
            await self._act(_ACTS[word])
        elif word in _CHOICES or word == "timeout":
            await self._decide(word)
        else:
            try:
                card = parse_card(word)
            except CardError:
                words = ", ".join([*_CHOICES, "timeout", "SEAT:insure", *_SCRIPTED_ONLY])
                raise _Refused(f"it is neither a card, such as As or 10d, nor one of {words}") from None
            self._take(await self._table.draw(card))

    async def _play_named(self, spelled: str, word: str) -> None:
        name = self._names[spelled]
        offered = {offer for each in self._due.crowd_offers for offer in each.offers}
        is_offer = _OFFERS.get(word) in offered and name not in self._answered
        if self._common and word in _CHOICES and not is_offer:
            await self._decline_offers()
            self._require_open()
            await self._decide(word, name)
        elif word in _OFFERS:
            self._answered.add(name)
            seat = 0 if self._common else self._script.behind[name].seat
            answer = pb.AnswerOfferRequest(round=self._due.round, seat=seat, player=name, offer=_OFFERS[word])
            await self._send(pb.Command(answer_offer=answer))
        else:
            words = dict.fromkeys([*_CHOICES, *_OFFERS] if self._common else ["insure", "even_money"])
            raise _Refused(f"after {name} and a colon, write one of {', '.join(words)}")

    async def _decide(self, word: str, name: str = "") -> None:
        if self._due.kind != pb.DUE_KIND_DECISION:
            raise _Refused("no decision is due")
        if word == "timeout":
            self._take(await self._table.time_out())
            return
        if self._common and not name:
            raise _Refused(f"at a common table a decision has its player's name, as in NAME:{word}")
        player = name or _player(self._due.seat)
        decide = pb.DecideRequest(prompt=self._due.prompt, player=player, choice=_CHOICES[word])
        await self._send(pb.Command(decide=decide))

    async def _take_offer(self, word: str) -> None:
        name, _, offer = word.partition(":")
        if self._common or (self._names and name not in SEAT_NAMES):
            raise _Refused(f"nobody called {name[:40]!r} has a bet")
        if name not in SEAT_NAMES or offer not in _OFFERS:
            raise _Refused(
                f"write an offer as a seat, 1 to {SEATS[-1]}, a colon and one of {', '.join(_OFFERS)}"
            )
        seat = SEAT_NAMES[name]
        if all(offers.seat != seat for offers in self._due.offers):
            raise _Refused(f"no offer is open to seat {seat}")
        answer = pb.AnswerOfferRequest(
            round=self._due.round, seat=seat, player=_player(seat), offer=_OFFERS[offer]
        )
        await self._send(pb.Command(answer_offer=answer))

    async def _rule(self, word: str) -> None:
        ruling = pb.Ruling(supervisor="supervisor", reason="as the script says")
        (ruling.resume if word == "resume" else ruling.void_round).SetInParent()
        await self._send(pb.Command(rule=pb.RuleRequest(ruling=ruling)))

    async def _decline_offers(self) -> None:
        if self._due.kind == pb.DUE_KIND_OFFERS:
            await self._act(pb.ACT_CLOSE_OFFERS)
            await self._imply_acts()

    async def _imply_acts(self) -> None:
        while not self._script.scripted and self._due.kind in _IMPLIED:
            await self._act(_IMPLIED[self._due.kind])

    def _require_open(self) -> None:
        self._was_due = "nothing" if self._ended is not None else self._awaited
        if self._ended is not None:
            raise _Refused("the round has already ended")

    async def _act(self, act: pb.Act.ValueType) -> None:
        await self._send(pb.Command(act=pb.ActRequest(round=self._due.round, act=act)))

    async def _send(self, command: pb.Command) -> None:
        self._take(await self._table.send(command))

    def _take(self, events: Sequence[pb.Event]) -> None:
        for event in events:
            match event.WhichOneof("kind"):
                case "due":
                    self._due = event.due
                case "round_ended":
                    self._ended = event.round_ended
                case "player_event" if event.player_event.HasField("settled"):
                    self._positions.append(event.player_event.settled)
                case "refused":
                    raise _Refused(fill(event.refused.refusal).message)
                case "irregularity":
                    self._codes.append(event.irregularity.code)
                    if not self._script.scripted:
                        raise _Refused(
                            f"it is a slip, {event.irregularity.code}, and the dealer is faultless"
                        )
