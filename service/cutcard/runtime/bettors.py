"""Finds what a table must know of a player to take their stake: their operator, session and limits."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from cutcard import v1 as pb
from cutcard.accounts.gathering import Gatherer
from cutcard.accounts.store import Accounts, Restrictions
from cutcard.clock import now_ms
from cutcard.config.service import Config
from cutcard.journal.store import StoreAway
from cutcard.phrases import phrase
from cutcard.refusal import Refused, unavailable
from cutcard.runtime.runner.runner import Runner
from cutcard.wallet.protocols.protocol import Trait


@dataclass(frozen=True, slots=True)
class _Found:
    session: str = ""
    restrictions: Sequence[Restrictions] = ()


class Bettors:
    """It keeps nothing between commands, so a block that any node has stored holds for the next bet."""

    def __init__(
        self, accounts: Accounts, config: Callable[[], Config], runner: Callable[[str], Runner | None]
    ) -> None:
        self._accounts = accounts
        self._config = config
        self._runner = runner
        self._lookups = Gatherer(self._read)

    async def of(self, command: pb.Command) -> pb.Bettor | None:
        """For a command as it is admitted. None if it stakes nothing. Raises Refused."""
        if isinstance(found := (await self.of_each([command]))[0], Refused):
            raise found
        return found

    async def of_each(
        self, commands: Sequence[pb.Command], prefix: str = ""
    ) -> list[pb.Bettor | Refused | None]:
        """`prefix` goes before each command's player."""
        requests = [_staking_request(command) for command in commands]
        players = [self._player(request, prefix) if request else "" for request in requests]
        found = await self._lookups.ask_all(filter(None, players))
        return [
            request and self._bettor(request, player, found.get(player) or _Found())
            for request, player in zip(requests, players, strict=True)
        ]

    def _player(self, request: Any, prefix: str) -> str:
        if request.player:
            return prefix + str(request.player)
        # The dealer may enter a bet for whoever has the seat.
        runner = self._runner(request.table)
        return runner.table.player_at(getattr(request, "seat", 0)) if runner else ""

    def _bettor(self, request: Any, player: str, found: _Found | Exception) -> pb.Bettor | Refused:
        if isinstance(found, StoreAway):
            return unavailable(phrase("store-away"))
        if isinstance(found, Exception):
            raise found
        config = self._config()
        bettor = pb.Bettor(player=player, session=found.session)
        limits = [each for restrictions in found.restrictions for each in restrictions.limits]
        bettor.blocked = any(restrictions.blocked for restrictions in found.restrictions)
        operator = config.operators.of_player(player)
        wallet = operator.wallet if operator else config.wallet
        if operator:
            bettor.operator = operator.name
            bettor.currencies.extend(operator.currencies)
            limits += operator.limits
        elif player and not wallet and config.operators.wallets:
            return Refused(pb.REASON_NO_WALLET, phrase("player-has-no-wallet"))
        bettor.close_rounds = bool(wallet and Trait.CLOSES_ROUNDS in wallet.speaks.traits)
        if hasattr(request, "currency"):
            named = request.currency.upper()
            bettor.limits.extend(each for each in limits if named in ("", each.currency))
        return bettor

    def _read(self, players: Collection[str]) -> dict[str, _Found]:
        config = self._config()
        aliases = {player: config.operators.aliases(player) for player in players}
        stored = self._accounts.restrictions([alias for each in aliases.values() for alias in each])
        sessions = self._accounts.open_sessions(players, now_ms()) if config.wallets else {}
        return {
            player: _Found(sessions.get(player, ""), [stored[alias] for alias in each if alias in stored])
            for player, each in aliases.items()
        }


def _staking_request(command: pb.Command) -> Any:
    """The command's request, if it takes a seat or stakes money."""
    match kind := command.WhichOneof("kind"):
        case "take_seat" | "place_bet" | "tip":
            return getattr(command, kind)
        case "decide" | "decide_ahead" if getattr(command, kind).choice in (
            pb.CHOICE_DOUBLE,
            pb.CHOICE_SPLIT,
        ):
            return getattr(command, kind)
        case "answer_offer" if command.answer_offer.offer == pb.OFFER_INSURANCE:
            return command.answer_offer
    return None
