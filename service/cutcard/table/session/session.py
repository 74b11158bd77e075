"""The parts of a session together, and the changes that touch several. Those come with no round open."""

from cutcard import v1 as pb
from cutcard.table.output import Output
from cutcard.table.session.reader_position import ReaderPosition
from cutcard.table.session.seats import Seats
from cutcard.table.session.settings import Settings
from cutcard.table.session.shoe import Shoe
from cutcard.table.session.status import Status


class Session:
    def __init__(self, table: str, out: Output) -> None:
        self.table = table
        self.lineage = ""
        self.nonce = ""
        self.software_sequence = 0
        self.settings = Settings(out)
        self.status = Status(out)
        self.seats = Seats(out)
        self.reader = ReaderPosition()
        self.dealer = ""
        self.next_dealer = ""
        self.shoe: Shoe | None = None
        self.shoes_loaded = 0
        self.burns_due = 0
        self._out = out

    def start(self, start: pb.Start) -> None:
        self.configure(start.settings)
        self.lineage = start.lineage
        self.nonce = start.nonce if self.settings.configured_engine.random_ids else ""
        journaled = self.settings.configured_engine.journals_software and start.HasField("software")
        self.software_sequence = self._out.sequence if journaled else 0
        self.seats.restart_idle_time()

    def configure(self, settings: pb.Settings) -> None:
        self.settings.configure(settings, self.shoe)
        if not self.settings.configured_engine.journals_software:
            self.software_sequence = 0

    def note_reload(self, software: pb.Software) -> None:
        self.software_sequence = self._out.sequence
        self._out.add(pb.Event(config_reloaded=pb.ConfigReloaded(config=software.config)))

    def new_id(self, ending: str) -> str:
        """For a round or a shoe."""
        return f"{self.table}-{self.lineage}{self.nonce}-{ending}"

    def hand_over(self, dealer: str) -> None:
        """It takes effect with `change_dealer`. "" leaves the table without one."""
        self.next_dealer = dealer

    def change_dealer(self) -> None:
        change = pb.DealerChanged(dealer=self.next_dealer, previous=self.dealer)
        self._out.add(pb.Event(dealer_changed=change))
        if not self.dealer:
            self.seats.restart_idle_time()
        self.dealer = self.next_dealer
        self.burns_due = self.settings.current.burn_cards

    def change_status(self) -> None:
        self.status.current = self.status.next
        self.seats.restart_idle_time()
        if self.status.closed:
            self.seats.free_all()
            self.hand_over("")
            if self.dealer:
                self.change_dealer()
            self._retire_shoe()
        self.status.announce()

    def change_shoe(self) -> None:
        self._retire_shoe()
        if self.settings.waiting is not None:
            self.settings.change()
        self.shoes_loaded += 1
        id = self.new_id(f"s{self.shoes_loaded}")
        decks, continuous = self.settings.rules.decks, self.settings.current.continuous_shuffler
        self.shoe = Shoe(self._out, id, decks, continuous=continuous)
        self.burns_due = self.settings.current.burn_cards
        self._out.add(pb.Event(shoe_loaded=pb.ShoeLoaded(shoe=id, decks=decks, continuous=continuous)))

    def count_opening_burn(self) -> None:
        self.burns_due -= 1

    def reach_cut_card(self, source: str) -> None:
        if self.shoe:
            self.shoe.reach_cut_card(source)

    def strike(self, read: int, cause: str) -> None:
        """The read was false: no card left the shoe for it."""
        if self.shoe:
            self.shoe.physical.forget(read)
        self._out.set_aside(read, pb.FATE_STRIKE, cause)

    @property
    def mark_scope(self) -> str:
        """Differs for each shoe, and for each round of a continuous shuffler, restored backups included."""
        if self.shoe is None:
            return ""
        if self.shoe.continuous:
            return f"{self.shoe.id} {self.lineage} {self.shoe.physical.rounds_returned}"
        return self.shoe.id

    def save(self, snapshot: pb.Snapshot) -> None:
        snapshot.lineage, snapshot.nonce, snapshot.dealer = self.lineage, self.nonce, self.dealer
        snapshot.shoes_loaded, snapshot.burns_due = self.shoes_loaded, self.burns_due
        snapshot.software_sequence = self.software_sequence
        for part in (self.settings, self.status, self.seats, self.reader):
            part.save(snapshot)
        if self.shoe:
            self.shoe.save(snapshot)

    def restore(self, snapshot: pb.Snapshot) -> None:
        self.lineage, self.nonce = snapshot.lineage, snapshot.nonce
        self.dealer = self.next_dealer = snapshot.dealer
        self.shoes_loaded, self.burns_due = snapshot.shoes_loaded, snapshot.burns_due
        self.software_sequence = snapshot.software_sequence
        for part in (self.settings, self.status, self.seats, self.reader):
            part.restore(snapshot)
        self.shoe = Shoe.restored(self._out, snapshot) if snapshot.HasField("shoe") else None

    def _retire_shoe(self) -> None:
        if shoe := self.shoe:
            dealt = shoe.drawn - shoe.burned
            retired = pb.ShoeRetired(
                shoe=shoe.id, decks=shoe.decks, dealt=dealt, burned=shoe.burned, left=shoe.left
            )
            self._out.add(pb.Event(shoe_retired=retired))
            self.shoe = None
            self.settings.plan(in_use=None)
