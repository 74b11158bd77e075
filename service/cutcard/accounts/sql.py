"""Tokens and players' details, in SQL that both databases take."""

import json
from hashlib import sha256

from cutcard.accounts.store import Player, Token
from cutcard.journal.index import escape, lookup_key, unescape
from cutcard.journal.sql.database import Database
from cutcard.journal.store import Damaged, StoreError


class SqlAccounts:
    """See `Accounts` for what each method means."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add_token(self, token: Token) -> None:
        names = (escape(token.name), escape(token.role), json.dumps(token.tables))
        # Adding the same token again is no error, since a lost answer from the database leads to just that.
        added = self._database.run(
            "INSERT INTO tokens (id, place, digest, name, role, tables, created_ms, revoked_ms)"
            " VALUES (?, (SELECT count(*) FROM tokens), ?, ?, ?, ?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET id = excluded.id"
            " WHERE tokens.digest = excluded.digest RETURNING 1",
            [escape(token.id), token.digest, *names, token.created_ms, token.revoked_ms],
        )
        if not added:
            raise StoreError(f"there is already a token with the id {token.id!r}")

    def tokens(self) -> list[Token]:
        found = self._database.run(
            "SELECT id, digest, name, role, tables, created_ms, revoked_ms FROM tokens"
            " ORDER BY created_ms, place, id"
        )
        return [
            Token(
                unescape(token_id), digest, unescape(name), unescape(role), tuple(json.loads(tables)), *times
            )
            for token_id, digest, name, role, tables, *times in found
        ]

    def revoke_token(self, token_id: str, time_ms: int) -> bool:
        sql = "UPDATE tokens SET revoked_ms = ? WHERE id = ? AND revoked_ms IS NULL RETURNING 1"
        return bool(self._database.run(sql, [time_ms, escape(token_id)]))

    def put_player(self, player: Player) -> None:
        # Gateways register a player at every visit, and unchanged details should cost no write.
        self._database.run(
            "INSERT INTO players (reference, name, wallet_user, wallet_token, checksum)"
            " VALUES (?, ?, ?, ?, ?) ON CONFLICT (reference) DO UPDATE"
            " SET name = excluded.name, wallet_user = excluded.wallet_user,"
            " wallet_token = excluded.wallet_token, checksum = excluded.checksum"
            " WHERE (players.name, players.wallet_user, players.wallet_token, players.checksum)"
            " <> (excluded.name, excluded.wallet_user, excluded.wallet_token, excluded.checksum)",
            [
                lookup_key(player.reference),
                *map(escape, (player.name, player.wallet_user, player.wallet_token)),
                _checksum(player),
            ],
        )

    def player(self, reference: str) -> Player | None:
        sql = "SELECT name, wallet_user, wallet_token, checksum FROM players WHERE reference = ?"
        found = self._database.run(sql, [lookup_key(reference)])
        if not found:
            return None
        *details, checksum = found[0]
        player = Player(reference, *(unescape(str(each)) for each in details))
        # The first release wrote no checksum.
        if checksum not in (b"", _checksum(player)):
            raise Damaged(
                f"the wallet account of player {reference[:80]!r} is damaged: it does not match its checksum."
                " Call RegisterPlayer for the player again"
            )
        return player

    def erase_player(self, reference: str) -> bool:
        sql = "DELETE FROM players WHERE reference = ? RETURNING 1"
        return bool(self._database.run(sql, [lookup_key(reference)]))

    def close(self) -> None:
        self._database.close()


def _checksum(player: Player) -> bytes:
    """Of what says whose money moves. The wallet checks the token, which an older node may renew."""
    return sha256(json.dumps([player.reference, player.wallet_user]).encode()).digest()[:16]
