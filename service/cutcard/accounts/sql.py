"""Tokens and players' details, in SQL that both databases take."""

import json

from cutcard.accounts.store import Player, Token
from cutcard.journal.index import escape, lookup_key, unescape
from cutcard.journal.sql.database import Database
from cutcard.journal.store import StoreError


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
            "INSERT INTO players (reference, name, wallet_user, wallet_token)"
            " VALUES (?, ?, ?, ?) ON CONFLICT (reference) DO UPDATE"
            " SET name = excluded.name, wallet_user = excluded.wallet_user,"
            " wallet_token = excluded.wallet_token"
            " WHERE (players.name, players.wallet_user, players.wallet_token)"
            " <> (excluded.name, excluded.wallet_user, excluded.wallet_token)",
            [
                lookup_key(player.reference),
                *map(escape, (player.name, player.wallet_user, player.wallet_token)),
            ],
        )

    def player(self, reference: str) -> Player | None:
        sql = "SELECT name, wallet_user, wallet_token FROM players WHERE reference = ?"
        found = self._database.run(sql, [lookup_key(reference)])
        return Player(reference, *map(unescape, found[0])) if found else None

    def erase_player(self, reference: str) -> bool:
        sql = "DELETE FROM players WHERE reference = ? RETURNING 1"
        return bool(self._database.run(sql, [lookup_key(reference)]))

    def close(self) -> None:
        self._database.close()
