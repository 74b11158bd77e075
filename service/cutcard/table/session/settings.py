"""The settings in force, and those that will be once no stakes are down."""

from dataclasses import dataclass, field

from cutcard import engines
from cutcard import v1 as pb
from cutcard.blackjack.rules.options import Rules, RulesError
from cutcard.blackjack.side_bets.notation import SideBetError
from cutcard.phrases import verbatim
from cutcard.refusal import Refused
from cutcard.table.bounds import DEFAULT_PLAYERS, SEATS
from cutcard.table.messages import rules_from_proto
from cutcard.table.output import Output
from cutcard.table.session.shoe import Shoe
from cutcard.table.side_bets import side_bets_of


@dataclass(slots=True)
class Settings:
    out: Output
    current: pb.Settings = field(default_factory=pb.Settings)
    rules: Rules = field(default_factory=Rules)
    timers: pb.Timers = field(default_factory=pb.Timers)
    has_timers: bool = False
    engine: engines.Engine = engines.ENGINE_1
    # As last configured. None until the table has started.
    latest: pb.Settings | None = None
    # What the next round gets, if that differs from `current`.
    waiting: pb.Settings | None = None

    @property
    def configured_engine(self) -> engines.Engine:
        """It is ahead of `engine` while an open round finishes under the one that opened it."""
        return self.engine if self.latest is None else engines.numbered(self.latest.engine)

    @property
    def most_players(self) -> int:
        return (self.current.max_players or DEFAULT_PLAYERS) if self.rules.allows_crowd else len(SEATS)

    def configure(self, settings: pb.Settings, in_use: Shoe | None) -> None:
        try:
            rules_from_proto(settings.rules)
            side_bets_of(settings)
            engines.numbered(settings.engine)
        except (RulesError, SideBetError, engines.NewerEngine) as error:
            raise Refused(pb.REASON_BAD_REQUEST, verbatim(str(error))) from None
        self.latest = _copy(settings)
        self.plan(in_use)

    def plan(self, in_use: Shoe | pb.Snapshot.Shoe | None) -> None:
        """A change of decks or of shuffler waits until no shoe is in use."""
        assert self.latest is not None
        settings = _copy(self.latest)
        if in_use is not None:
            settings.rules.decks, settings.continuous_shuffler = in_use.decks, in_use.continuous
        self.waiting = None if settings == self.current else settings

    def change(self) -> None:
        assert self.waiting is not None
        before = self.current if self.current.HasField("rules") else None
        self._put_in_force(self.waiting)
        self.waiting = None
        self.out.add(pb.Event(settings_changed=pb.SettingsChanged(before=before, after=self.current)))

    def save(self, snapshot: pb.Snapshot) -> None:
        snapshot.settings.CopyFrom(self.current)
        if self.latest is not None and self.latest != self.current:
            snapshot.latest_settings.CopyFrom(self.latest)

    def restore(self, snapshot: pb.Snapshot) -> None:
        self._put_in_force(snapshot.settings)
        self.latest = snapshot.latest_settings if snapshot.HasField("latest_settings") else self.current
        engines.numbered(self.latest.engine)
        self.plan(snapshot.shoe if snapshot.HasField("shoe") else None)

    def _put_in_force(self, settings: pb.Settings) -> None:
        self.current, self.engine = settings, engines.numbered(settings.engine)
        self.rules, self.timers = rules_from_proto(settings.rules), settings.timers
        self.has_timers = self.timers != pb.Timers()


def _copy(settings: pb.Settings) -> pb.Settings:
    copy = pb.Settings()
    copy.CopyFrom(settings)
    return copy
