"""Tokens and players' details, in SQL that both databases take."""

import json
import secrets
from collections.abc import Collection, Sequence
from hashlib import sha256

from google.protobuf.json_format import MessageToDict, ParseDict

from cutcard import v1 as pb
from cutcard.accounts.store import BalanceNote, Player, Restrictions, Token
from cutcard.journal.index import escape, lookup_key, unescape
from cutcard.journal.sql.database import Database, marks
from cutcard.journal.store import Damaged, StoreError


class SqlAccounts:
    """See `Accounts` for what each method means."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add_token(self, token: Token) -> None:
        # In one column with the role, so that a release which knows no operators refuses the token.
        role = f"{token.role} {token.operator}".strip()
        names = (escape(token.name), escape(role), json.dumps(token.tables))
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
        tokens = []
        for token_id, digest, name, stored_role, tables, created_ms, revoked_ms in found:
            role, _, operator = unescape(stored_role).partition(" ")
            whose = (unescape(name), role, tuple(json.loads(tables)))
            tokens.append(Token(unescape(token_id), digest, *whose, created_ms, revoked_ms, operator))
        return tokens

    def revoke_token(self, token_id: str, time_ms: int) -> bool:
        sql = "UPDATE tokens SET revoked_ms = ? WHERE id = ? AND revoked_ms IS NULL RETURNING 1"
        return bool(self._database.run(sql, [time_ms, escape(token_id)]))

    def put_player(self, *players: Player) -> None:
        rows = [
            (key, *map(escape, (each.name, each.wallet_user, each.wallet_token)), _checksum(each))
            for key, each in sorted({lookup_key(each.reference): each for each in players}.items())
        ]
        # Gateways register a player at every visit, and unchanged details should cost no write.
        self._database.run(
            "INSERT INTO players (reference, name, wallet_user, wallet_token, checksum)"
            f" VALUES {', '.join(f'({marks(row)})' for row in rows)} ON CONFLICT (reference) DO UPDATE"
            " SET name = excluded.name, wallet_user = excluded.wallet_user,"
            " wallet_token = excluded.wallet_token, checksum = excluded.checksum"
            " WHERE (players.name, players.wallet_user, players.wallet_token, players.checksum)"
            " <> (excluded.name, excluded.wallet_user, excluded.wallet_token, excluded.checksum)",
            [value for row in rows for value in row],
        )

    def player(self, reference: str) -> Player | None:
        return _sound(self.players([reference]).get(reference))

    def players(self, references: Collection[str]) -> dict[str, Player | Damaged]:
        by_key = {lookup_key(reference): reference for reference in references}
        found: dict[str, Player | Damaged] = {}
        for key, *details, checksum in self._database.run(
            "SELECT reference, name, wallet_user, wallet_token, checksum FROM players"
            f" WHERE reference IN ({marks(list(by_key))})",
            list(by_key),
        ):
            reference = by_key[key]
            found[reference] = player = Player(reference, *(unescape(str(each)) for each in details))
            # The first release wrote no checksum.
            if checksum not in (b"", _checksum(player)):
                found[reference] = Damaged(
                    f"the wallet account of player {reference[:80]!r} is damaged:"
                    " it does not match its checksum. Call RegisterPlayer for the player again"
                )
        return found

    def erase_player(self, reference: str) -> bool:
        sql = "DELETE FROM players WHERE reference = ? RETURNING 1"
        erased = self._database.run(sql, [lookup_key(reference)])
        # Second, so that no session can be opened after it.
        ended = self._database.run(
            "DELETE FROM sessions WHERE reference = ? RETURNING 1", [lookup_key(reference)]
        )
        self._database.run("DELETE FROM balances WHERE reference = ?", [lookup_key(reference)])
        return bool(erased or ended)

    def open_sessions(self, references: Collection[str], time_ms: int) -> dict[str, str]:
        by_key = {lookup_key(reference): reference for reference in references}
        found = self._database.run(
            "SELECT p.reference, p.wallet_user, p.wallet_token, p.checksum, s.id, s.checksum FROM players p"
            " LEFT JOIN sessions s ON s.reference = p.reference"
            " AND s.wallet_user = p.wallet_user AND s.wallet_token = p.wallet_token"
            f" WHERE p.reference IN ({marks(list(by_key))})",
            list(by_key),
        )
        sessions: dict[str, str] = {}
        lacking = {}
        for key, user, token, players_checksum, session_id, sessions_checksum in found:
            checksum = _checksum(Player(by_key[key], "", unescape(str(user)), ""))
            if sessions_checksum == checksum:
                sessions[by_key[key]] = session_id
            elif players_checksum in (b"", checksum):
                lacking[by_key[key]] = (secrets.token_hex(12), key, user, token, time_ms, checksum)
        if rows := [row for reference, row in lacking.items() if reference not in sessions]:
            self._database.run(
                "INSERT INTO sessions (id, reference, wallet_user, wallet_token, opened_ms, checksum)"
                f" SELECT * FROM (VALUES {', '.join(f'({marks(row)})' for row in rows)}) AS opened"
                " WHERE column2 IN (SELECT reference FROM players) ON CONFLICT DO NOTHING",
                [value for row in rows for value in row],
            )
        return {by_key[key]: session_id for session_id, key, *_ in rows} | sessions

    def session(self, reference: str, session_id: str) -> Player | None:
        return _sound(self.sessions([(reference, session_id)]).get((reference, session_id)))

    def sessions(self, sessions: Collection[tuple[str, str]]) -> dict[tuple[str, str], Player | Damaged]:
        ids = [escape(session_id) for _, session_id in sessions]
        sql = f"SELECT id, wallet_user, wallet_token, checksum FROM sessions WHERE id IN ({marks(ids)})"
        rows = {stored_id: rest for stored_id, *rest in self._database.run(sql, ids)}
        found: dict[tuple[str, str], Player | Damaged] = {}
        for (reference, session_id), stored_id in zip(sessions, ids, strict=True):
            if stored_id in rows:
                user, token, checksum = rows[stored_id]
                player = Player(reference, "", unescape(str(user)), unescape(str(token)))
                found[reference, session_id] = (
                    player
                    if checksum == _checksum(player)
                    else Damaged(
                        f"session {session_id} of player {reference[:80]!r} does not match its checksum"
                    )
                )
        return found

    def newest_token(self, reference: str, wallet_user: str) -> str | None:
        account = [lookup_key(reference), escape(wallet_user)]
        where = "WHERE reference = ? AND wallet_user = ?"
        found = self._database.run(
            f"SELECT wallet_token FROM players {where}", account
        ) or self._database.run(
            f"SELECT wallet_token FROM sessions {where} ORDER BY opened_ms DESC LIMIT 1", account
        )
        return unescape(str(found[0][0])) if found else None

    def note_balances(self, notes: Collection[BalanceNote]) -> dict[BalanceNote, str]:
        by_key = {lookup_key(note.transfer): note for note in notes}
        sql = f"SELECT transfer, balance FROM balances WHERE transfer IN ({marks(list(by_key))})"
        earlier = {by_key[key]: str(balance) for key, balance in self._database.run(sql, list(by_key))}
        rows = [(key, lookup_key(note.reference), note.balance) for key, note in by_key.items()]
        self._database.run(
            "INSERT INTO balances (transfer, reference, balance)"
            f" VALUES {', '.join(f'({marks(row)})' for row in rows)} ON CONFLICT DO NOTHING",
            [value for row in rows for value in row],
        )
        return earlier

    def forget_balances(self, transfers: Collection[str]) -> dict[str, bool]:
        by_key = {lookup_key(transfer): transfer for transfer in transfers}
        sql = f"DELETE FROM balances WHERE transfer IN ({marks(list(by_key))}) RETURNING transfer"
        return {by_key[key]: True for (key,) in self._database.run(sql, list(by_key))}

    def restrictions(self, references: Collection[str]) -> dict[str, Restrictions]:
        by_key = {lookup_key(reference): reference for reference in references}
        sql = (
            f"SELECT reference, blocked, limits FROM restrictions WHERE reference IN ({marks(list(by_key))})"
        )
        return {
            by_key[key]: Restrictions(
                bool(blocked), tuple(ParseDict(each, pb.Limits(), True) for each in json.loads(limits))
            )
            for key, blocked, limits in self._database.run(sql, list(by_key))
        }

    def block(self, references: Collection[str], blocked: bool) -> None:
        self._restrict(references, "blocked", int(blocked), "[]")

    def set_limits(self, references: Collection[str], limits: Sequence[pb.Limits]) -> None:
        self._restrict(references, "limits", 0, json.dumps([MessageToDict(each) for each in limits]))

    def _restrict(self, references: Collection[str], changed: str, blocked: int, limits: str) -> None:
        keys = set(map(lookup_key, references))
        self._database.run(
            "INSERT INTO restrictions (reference, blocked, limits)"
            f" VALUES {', '.join('(?, ?, ?)' for _ in keys)}"
            f" ON CONFLICT (reference) DO UPDATE SET {changed} = excluded.{changed}",
            [value for key in keys for value in (key, blocked, limits)],
        )

    def close(self) -> None:
        self._database.close()


def _sound(found: Player | Damaged | None) -> Player | None:
    if isinstance(found, Damaged):
        raise found
    return found


def _checksum(player: Player) -> bytes:
    """Of what says whose money moves. The wallet checks the token, which an older node may renew."""
    return sha256(json.dumps([player.reference, player.wallet_user]).encode()).digest()[:16]
