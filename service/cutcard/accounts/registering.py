"""Reads and stores together the details of players who register at about the same time."""

from collections.abc import Collection

from cutcard.accounts.gathering import Gatherer
from cutcard.accounts.store import Accounts, Player
from cutcard.journal.store import Damaged


class Registrar:
    def __init__(self, accounts: Accounts) -> None:
        self._accounts = accounts
        self._reads = Gatherer(accounts.players)
        self._writes = Gatherer(self._put)

    async def known(self, references: Collection[str]) -> dict[str, Player]:
        """It leaves out damaged details, which registering again replaces."""
        found = await self._reads.ask_all(references)
        for each in found.values():
            if isinstance(each, Exception) and not isinstance(each, Damaged):
                raise each
        return {reference: each for reference, each in found.items() if isinstance(each, Player)}

    async def put(self, players: Collection[Player]) -> None:
        for error in (await self._writes.ask_all(players)).values():
            if error:
                raise error

    def _put(self, players: Collection[Player]) -> dict[Player, None]:
        self._accounts.put_player(*players)
        return {}
