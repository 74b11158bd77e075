"""Writes a seeded, simulated journal quickly: the real table and log, with no server, reader or clock."""

import random
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from cutcard import __version__
from cutcard import v1 as pb
from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.rules.cards import DECK, VALUE, Card
from cutcard.blackjack.rules.options import Rules
from cutcard.journal.keys import Signer, load_signer
from cutcard.journal.log import Log
from cutcard.journal.opening import open_store
from cutcard.journal.store import Member, Store, StoreError
from cutcard.runtime.runner.recovery import replay_tail
from cutcard.table import rules_to_proto

COUNTER = "counter"
_ROUNDS_PER_COMMIT = 200
_CARDS_BEHIND_CUT_CARD = 45
_ACTS = {pb.DUE_KIND_PEEK: pb.ACT_PEEK, pb.DUE_KIND_REVEAL: pb.ACT_REVEAL, pb.DUE_KIND_END: pb.ACT_END}
_HI_LO = {value: 1 if 2 <= value <= 6 else -1 if value in (1, 10) else 0 for value in range(1, 11)}


@dataclass(frozen=True, slots=True)
class Play:
    """What goes on at each table."""

    seed: int = 1
    rules: Rules = field(default_factory=Rules)
    # One for each seat. The player named `COUNTER` stakes by the count.
    players: tuple[str, ...] = ("player-1", "player-2", "player-3")
    # The seats take these in turn.
    currencies: tuple[str, ...] = ("EUR",)
    # They change with the shoe.
    dealers: tuple[str, ...] = ("dealer-1", "dealer-2")
    # Players choose at random, and take side bets and offers. Otherwise they keep to basic strategy.
    careless: bool = False
    # The chance of a slip before each step of the deal.
    slip_rate: float = 0.0
    # Cards worth ten that are taken out of every shoe.
    missing_tens: int = 0
    wallet: bool = False
    assume_peek: bool = False
    # 2026-01-01, UTC.
    start_ms: int = 1_767_225_600_000


def write_history(
    location: str, rounds: int, play: Play | None = None, *, tables: int = 1, key_path: Path | None = None
) -> None:
    """Adds that many rounds to each of the tables t1, t2 and so on. The journal is made if it is missing."""
    with open_history(location, key_path) as (store, signer):
        for number in range(1, tables + 1):
            Scribe(store, signer, f"t{number}", play or Play()).play(rounds)


@contextmanager
def open_history(location: str, key_path: Path | None = None) -> Iterator[tuple[Store, Signer]]:
    with closing(open_store(location, write=True, simulated=True)) as store:
        try:
            yield store, load_signer(location, key_path, store)
        finally:
            if store.leases:
                store.leases.leave(_WRITER.incarnation)


class Scribe:
    """Everyone at one table. It carries on from the table's last snapshot, with a new shoe."""

    def __init__(self, store: Store, signer: Signer, table_id: str, play: Play) -> None:
        self._store, self._play = store, play
        self._log = Log.open(store, table_id, signer, _epoch(store, table_id))
        self._random = random.Random(f"{play.seed}/{table_id}/{self._log.size}")
        self._time_ms = max(play.start_ms, self._log.last_time_ms)
        self._shoe: list[Card] = []
        self._count = self._shoes = 0
        self._delivered: list[str] = []
        self.table, _ = replay_tail(store, table_id, self._log.size)
        self.results: list[pb.RoundResult] = []
        limits = [
            pb.Limits(currency=c, min_bet=1, max_bet=10**7, max_side_bet=10**5) for c in play.currencies
        ]
        settings = pb.Settings(
            rules=rules_to_proto(play.rules),
            limits=limits,
            burn_cards=1,
            cut_card_after=max(
                play.rules.decks * 52
                - play.missing_tens
                - max(_CARDS_BEHIND_CUT_CARD, play.rules.decks * 13),
                1,
            ),
            wallet=play.wallet,
            assume_peek=play.assume_peek,
        )
        start = pb.Start(
            version=__version__,
            simulated=True,
            lineage=store.info.lineage,
            key=signer.verifier_key,
            settings=settings,
        )
        self.send(pb.Input(start=start))

    def play(self, rounds: int) -> None:
        """Plays and commits. `results` then holds the last few hundred at most."""
        for played in range(rounds):
            if played and not played % _ROUNDS_PER_COMMIT:
                self.commit()
                self.results.clear()
            ended = len(self.results)
            while len(self.results) == ended:
                self.step()
        self.commit()

    def step(self) -> None:
        """Does the one thing that is due."""
        due = self.table.due
        if due.kind in (pb.DUE_KIND_CARD, pb.DUE_KIND_DECISION, *_ACTS) and self._slip(due):
            return
        match due.kind:
            case pb.DUE_KIND_RULING:
                queued = {read.read: pb.FATE_BURN for read in self.table.state().queued}
                self.rule(pb.Ruling(resume=pb.Ruling.Resume(reads=queued)))
            case pb.DUE_KIND_SIGN_IN | pb.DUE_KIND_SHOE:
                self.change_shoe()
            case pb.DUE_KIND_BETS | pb.DUE_KIND_BURN if not self._shoe:
                self.change_shoe()
            case pb.DUE_KIND_BETS:
                self._bet()
            case pb.DUE_KIND_BURN | pb.DUE_KIND_CARD:
                self.draw()
            case pb.DUE_KIND_OFFERS:
                self._answer(due.offers[0])
            case pb.DUE_KIND_DECISION:
                self._decide(due)
            case _:
                self.act(_ACTS[due.kind])

    def change_shoe(self) -> None:
        play = self._play
        self._shoe = sorted(DECK * play.rules.decks, key=VALUE.__getitem__)[: -play.missing_tens or None]
        self._random.shuffle(self._shoe)
        self._count = 0
        self.command(
            pb.Command(sign_in=pb.SignInRequest(dealer=play.dealers[self._shoes % len(play.dealers)]))
        )
        self.command(pb.Command(change_shoe=pb.ChangeShoeRequest()))
        self._shoes += 1

    def draw(self, card: Card = "") -> None:
        self.send(pb.Input(read=pb.Read(kind=pb.READ_KIND_CARD, card=card or self._shoe.pop())))

    def act(self, act: pb.Act.ValueType) -> None:
        self.command(pb.Command(act=pb.ActRequest(round=self.table.round_id, act=act)))

    def rule(self, ruling: pb.Ruling, standing: pb.RoundResult | None = None) -> list[pb.Event]:
        ruling.supervisor = ruling.supervisor or "supervisor"
        ruling.reason = ruling.reason or "simulated"
        return self.send(pb.Input(command=pb.Command(rule=pb.RuleRequest(ruling=ruling)), standing=standing))

    def command(self, command: pb.Command) -> list[pb.Event]:
        return self.send(pb.Input(command=command))

    def send(self, input: pb.Input) -> list[pb.Event]:
        """Journals the input with its events. The wallet, if there is one, says yes at once."""
        self._time_ms += self._random.randrange(400, 2400)
        input.sequence, input.time_ms = self._log.size + 1, self._time_ms
        events = self.table.apply(input)
        ended = len(self.results)
        for event in events:
            self._watch(event)
        snapshot = self.table.snapshot() if len(self.results) > ended else None
        self._log.seal(pb.Record(input=input, events=events, snapshot=snapshot))
        if self._play.wallet and (debits := self.table.pending_debits()):
            self.send(
                pb.Input(wallet_answer=pb.WalletAnswer(wager=debits[0].id, debited=True, status="RS_OK"))
            )
        return events

    def commit(self) -> None:
        self._store.commit([self._log.take()])
        self._store.commit([], self._delivered)
        self._delivered.clear()

    def _watch(self, event: pb.Event) -> None:
        if event.HasField("round_ended"):
            result = event.round_ended
            self.results.append(result)
            hands = [result.dealer_hand, *(hand for seat in result.seats for hand in seat.hands)]
            self._count += sum(_HI_LO[VALUE[card]] for hand in hands for card in hand.cards)
        elif event.HasField("transfer") and event.transfer.kind != pb.TRANSFER_KIND_DEBIT:
            self._delivered.append(event.transfer.id)

    def _bet(self) -> None:
        play = self._play
        for seat, player in enumerate(play.players, 1):
            true_count = self._count * 52 // len(self._shoe)
            units = min(max(true_count, 1), 8) if player == COUNTER else self._random.choice((1, 1, 2, 5))
            bet = pb.PlaceBetRequest(
                round=self.table.round_id,
                seat=seat,
                player=player,
                amount=500 * units,
                currency=play.currencies[(seat - 1) % len(play.currencies)],
            )
            if play.careless and player != COUNTER:
                bet.amount += self._random.randrange(10)
                bet.perfect_pairs, bet.twenty_one_plus_three = self._random.choices((0, 0, 100), k=2)
            self.command(pb.Command(place_bet=bet))
        self.act(pb.ACT_CLOSE_BETTING)

    def _answer(self, offered: pb.SeatOffers) -> None:
        offer = pb.OFFER_DECLINE
        if self._play.careless:
            offer = self._random.choice([offer, *offered.offers])
        elif pb.OFFER_SURRENDER in offered.offers:
            hands, up_card = self._felt(offered.seat)
            if analyse(self._play.rules).strategy.surrenders_early(hands[0].cards, up_card):
                offer = pb.OFFER_SURRENDER
        player = self._play.players[offered.seat - 1]
        answer = pb.AnswerOfferRequest(
            round=self.table.round_id, seat=offered.seat, player=player, offer=offer
        )
        self.command(pb.Command(answer_offer=answer))

    def _decide(self, due: pb.Due) -> None:
        if self._play.careless:
            choice = pb.CHOICE_SPLIT if pb.CHOICE_SPLIT in due.choices else self._random.choice(due.choices)
        else:
            hands, up_card = self._felt(due.seat)
            names = {pb.Choice.Name(each).removeprefix("CHOICE_").lower(): each for each in due.choices}
            strategy = analyse(self._play.rules).strategy
            choice = names[strategy.choose(hands[due.hand - 1].cards, up_card, names, split=len(hands) > 1)]
        player = self._play.players[due.seat - 1]
        self.command(pb.Command(decide=pb.DecideRequest(prompt=due.prompt, player=player, choice=choice)))

    def _felt(self, seat: int) -> tuple[list[pb.Hand], Card]:
        state = self.table.state()
        return next(list(each.hands) for each in state.seats if each.seat == seat), state.dealer_hand.cards[0]

    def _slip(self, due: pb.Due) -> bool:
        if not self._play.slip_rate or self._random.random() >= self._play.slip_rate:
            return False
        if due.kind != pb.DUE_KIND_CARD and self._random.random() < 0.6:
            self.draw()
        else:
            self.act(self._random.choice(list(_ACTS.values())))
        return True


_WRITER = Member("history", "history", "")
_LEASE_MS = 24 * 3_600_000


def _epoch(store: Store, table: str) -> int:
    if store.leases is None:
        return 0
    store.leases.beat(_WRITER, _LEASE_MS)
    epochs = store.leases.acquire(_WRITER.incarnation, [table])
    if table not in epochs:
        raise StoreError(f"table {table} is in use by a running node: stop that first")
    return epochs[table]
