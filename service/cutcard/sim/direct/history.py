"""Writes a seeded, simulated journal quickly: the real table and log, with no server, reader or clock."""

from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from cutcard import __version__, engines
from cutcard import v1 as pb
from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.rules.cards import VALUE, Card
from cutcard.blackjack.rules.options import Rules
from cutcard.journal.keys import Signer, load_signer
from cutcard.journal.log import Log
from cutcard.journal.opening import open_store
from cutcard.journal.store import Member, Store, StoreError
from cutcard.runtime.runner.recovery import replay_tail
from cutcard.sim.people import CARELESS, Chance, Crew, Gesture, Move, TableView, act
from cutcard.table import rules_to_proto

COUNTER = "counter"
_ROUNDS_PER_COMMIT = 200
_CARDS_BEHIND_CUT_CARD = 45
_HI_LO = {value: 1 if 2 <= value <= 6 else -1 if value in (1, 10) else 0 for value in range(1, 11)}


@dataclass(frozen=True, slots=True)
class Play:
    """What goes on at each table."""

    seed: int = 1
    rules: Rules = field(default_factory=Rules)
    # One for each seat. The player named `COUNTER` stakes by the count.
    players: tuple[str, ...] = ("player-1", "player-2", "player-3")
    # They bet behind, or join the players on a common hand.
    crowd: tuple[str, ...] = ()
    tip_rate: float = 0.0
    ahead_rate: float = 0.0
    # The seats take these in turn.
    currencies: tuple[str, ...] = ("EUR",)
    # They change with the shoe.
    dealers: tuple[str, ...] = ("dealer-1", "dealer-2")
    # Players choose at random, and take side bets and offers. Otherwise they keep to basic strategy.
    careless: bool = False
    # The chance of a slip before each move of a round.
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
def open_history(
    location: str, key_path: Path | None = None, sealing_key: Path | None = None
) -> Iterator[tuple[Store, Signer]]:
    with closing(open_store(location, write=True, simulated=True, sealing_key=sealing_key)) as store:
        try:
            yield store, load_signer(location, key_path, store)
        finally:
            if store.leases:
                store.leases.leave(_WRITER.incarnation)


class Scribe:
    """Gives a crew's moves straight to a table, and journals them. It carries on from the last record."""

    def __init__(self, store: Store, signer: Signer, table_id: str, play: Play) -> None:
        self._store, self._play = store, play
        self._log = Log.open(store, table_id, signer, _epoch(store, table_id))
        self._chance = Chance(f"{play.seed} {table_id} {self._log.size}")
        self._time_ms = max(play.start_ms, self._log.last_time_ms)
        self._count = 0
        self._delivered: list[str] = []
        self.table, _ = replay_tail(store, table_id, self._log.size)
        self._debits = deque(debit.id for debit in self.table.pending_debits())
        self.results: list[pb.RoundResult] = []
        self._view = TableView(table_id)
        self._crew = _crew(self._view, play, self._chance)
        self._crew.players.systems[COUNTER] = self._crew.crowd.systems[COUNTER] = self._stake_by_the_count
        limits = [
            pb.Limits(currency=c, min_bet=1, max_bet=10**7, max_side_bet=10**5) for c in play.currencies
        ]
        limits[0].max_tip = 10**4 if play.tip_rate else 0
        settings = pb.Settings(
            engine=engines.CURRENT.number,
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
        self._view.show(self.table.state())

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
        """Takes the crew's next turn."""
        crew = self._crew
        self._make([crew.supervisor.rule_on_halt(self.table.state())] if self._view.halted else crew.moves())

    def change_shoe(self) -> None:
        self._make(self._crew.dealer.change_shoe())

    def draw(self, card: Card = "") -> None:
        self._crew.shoe.follow()
        self.send(pb.Input(read=pb.Read(kind=pb.READ_KIND_CARD, card=card or self._crew.shoe.cards.pop())))

    def act(self, what: pb.Act.ValueType) -> None:
        self.command(act(what, self.table.round_id))

    def rule(self, ruling: pb.Ruling, standing: pb.RoundResult | None = None) -> list[pb.Event]:
        ruling.supervisor = ruling.supervisor or "supervisor"
        ruling.reason = ruling.reason or "simulated"
        return self.send(pb.Input(command=pb.Command(rule=pb.RuleRequest(ruling=ruling)), standing=standing))

    def command(self, command: pb.Command) -> list[pb.Event]:
        return self.send(pb.Input(command=command))

    def send(self, input: pb.Input) -> list[pb.Event]:
        """Journals the input, and what must follow it. The wallet, if there is one, says yes at once."""
        events = self.journal(input)
        while self.table.has_backlog or self._debits:
            if self.table.has_backlog:
                self.journal(pb.Input(carry_on=pb.CarryOn()))
            else:
                answer = pb.WalletAnswer(wager=self._debits.popleft(), debited=True, status="RS_OK")
                self.journal(pb.Input(wallet_answer=answer))
        return events

    def journal(self, input: pb.Input) -> list[pb.Event]:
        self._time_ms += self._chance.randrange(400, 2400)
        input.sequence, input.time_ms = self._log.size + 1, self._time_ms
        events = self.table.apply(input)
        self._view.see(input.sequence, events)
        ended = len(self.results)
        for event in events:
            self._watch(event)
        snapshot = self.table.snapshot() if len(self.results) > ended else None
        record = pb.Record(input=input, events=events, snapshot=snapshot, engine=self.table.engine.number)
        self._log.add(record, self.table)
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
            cards = [*result.common.cards, *(card for hand in hands for card in hand.cards)]
            self._count += sum(_HI_LO[VALUE[card]] for card in cards)
        elif event.HasField("shoe_loaded"):
            self._count = 0
        elif event.transfer.kind == pb.TRANSFER_KIND_DEBIT:
            self._debits.append(event.transfer.id)
        elif event.HasField("transfer"):
            self._delivered.append(event.transfer.id)

    def _make(self, moves: list[Move]) -> None:
        if not moves:
            raise RuntimeError(f"nobody has a move on {pb.DueKind.Name(self.table.due.kind)}")
        for move in moves:
            if isinstance(move, Gesture):
                self.draw()
            else:
                self.command(move)

    def _stake_by_the_count(self) -> int:
        true_count = self._count * 52 // len(self._crew.shoe.cards)
        return CARELESS.unit * min(max(true_count, 1), 8)


def _crew(view: TableView, play: Play, chance: Chance) -> Crew:
    temperament = replace(
        CARELESS, stray_rate=play.slip_rate, tip_rate=play.tip_rate, ahead_rate=play.ahead_rate
    )
    strategy = None
    if not play.careless:
        temperament = replace(temperament, odd_change=0, side_bet_rate=0)
        strategy = analyse(play.rules).strategy
    seats = {seat: (player,) for seat, player in enumerate(play.players, 1)}
    crew = Crew(view, temperament, chance, seats, strategy, play.dealers, "supervisor", play.crowd)
    crew.shoe.missing_tens = play.missing_tens
    return crew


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
