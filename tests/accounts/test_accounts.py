import dataclasses
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from cutcard import v1 as pb
from cutcard.accounts.opening import open_accounts
from cutcard.accounts.store import BalanceNote, Player, Restrictions, Token
from cutcard.journal.opening import open_store
from cutcard.journal.store import Damaged, StoreError
from tests.journal.desk import tamper

ODD = "Zoë \\n\0 '?%s\" 😀"


def test_tokens_and_players_are_shared_with_a_running_service(location):
    first = Token("z", b"\0\1" * 16, ODD, "dealer", ("t1", ODD), 5)
    second = Token("a", b"2" * 32, ODD, "auditor", (), 5)
    with closing(open_accounts(location)) as one:
        one.add_token(first)
        # Making the accounts does not settle what kind of store this is.
        with (
            closing(open_store(location, write=True, simulated=True)),
            closing(open_accounts(location)) as other,
        ):
            other.add_token(second)
            other.add_token(second)
            with pytest.raises(StoreError, match="already a token"):
                other.add_token(dataclasses.replace(second, digest=b"other"))
            assert [other.revoke_token(name, 9) for name in ("z", "z", ODD)] == [True, False, False]
            assert one.tokens() == [dataclasses.replace(first, revoked_ms=9), second]

            one.put_player(Player(ODD, "", "", "old"))
            one.put_player(Player(ODD, ODD, "user", "new"))
            assert other.player(ODD) == Player(ODD, ODD, "user", "new")
            assert [other.erase_player(ODD), other.erase_player(ODD), one.player(ODD)] == [True, False, None]


@pytest.mark.parametrize("change", ["wallet_user = 'user-3'", "reference = 'q'"])
def test_a_changed_wallet_account_is_refused_until_it_is_put_again(location, change):
    reference = "q" if "reference" in change else "p"
    with closing(open_accounts(location)) as accounts:
        accounts.put_player(Player("p", "", "user-1", "token"))
        tamper(location, f"UPDATE players SET {change}", "accounts.db")
        with pytest.raises(Damaged, match=f"player '{reference}' is damaged.*RegisterPlayer"):
            accounts.player(reference)
        accounts.put_player(again := Player(reference, "", "user-1", "token"))
        assert accounts.player(reference) == again


def test_what_the_first_release_writes_of_a_player_is_taken(location):
    with closing(open_accounts(location)) as accounts:
        accounts.put_player(Player("p", "", "user", "old"))
        tamper(location, "UPDATE players SET name = 'Ann', wallet_token = 'new'", "accounts.db")
        columns = "reference, name, wallet_user, wallet_token"
        tamper(location, f"INSERT INTO players ({columns}) VALUES ('q', '', 'u', 't')", "accounts.db")
        assert accounts.player("p") == Player("p", "Ann", "user", "new")
        assert accounts.player("q") == Player("q", "", "u", "t")


def test_a_session_keeps_its_account_until_the_player_is_erased(location):
    with closing(open_accounts(location)) as accounts:
        accounts.put_player(Player(ODD, "Zoe", ODD, "first"))
        accounts.put_player(Player("q", "", "q", "t"))
        opened = accounts.open_sessions([ODD, "q", "stranger"], 2**41)
        assert opened.keys() == {ODD, "q"} and accounts.open_sessions([ODD, "q"], 2) == opened

        accounts.put_player(Player(ODD, "Zoe", ODD, "second"))
        assert accounts.newest_token(ODD, ODD) == "second"
        assert accounts.open_sessions([ODD], 2**42)[ODD] != opened[ODD]
        accounts.put_player(Player(ODD, "Zoe", "another", "third"))
        assert accounts.session(ODD, opened[ODD]) == Player(ODD, "", ODD, "first")
        assert accounts.newest_token(ODD, ODD) == "second"

        accounts.erase_player(ODD)
        assert accounts.session(ODD, opened[ODD]) is accounts.newest_token(ODD, ODD) is None
        assert accounts.session("q", opened["q"])


def test_a_transfers_first_balance_stands_until_it_is_forgotten_or_the_player_erased(location):
    first, unknown, later = (
        BalanceNote(ODD, "p", "12.5"),
        BalanceNote("w2", "q", ""),
        BalanceNote(ODD, "p", "7"),
    )
    with closing(open_accounts(location)) as accounts:
        assert accounts.note_balances([first, unknown]) == {}
        assert accounts.note_balances([later, unknown]) == {later: "12.5", unknown: ""}
        assert accounts.forget_balances([ODD, "w3"]) == {ODD: True}
        accounts.erase_player("q")
        assert accounts.note_balances([later, unknown]) == {}


def test_a_changed_session_is_neither_paid_nor_used_again(location):
    with closing(open_accounts(location)) as accounts:
        accounts.put_player(Player("p", "", "user-1", "token"))
        first = accounts.open_sessions(["p"], 1)["p"]
        tamper(location, "UPDATE sessions SET wallet_user = 'user-3'", "accounts.db")
        with pytest.raises(Damaged, match="does not match its checksum"):
            accounts.session("p", first)
        assert accounts.open_sessions(["p"], 2)["p"] != first


def test_a_block_and_limits_are_set_apart_and_outlive_erasure(location):
    limits = (pb.Limits(currency="EUR", max_bet=2**40),)
    with closing(open_accounts(location)) as accounts:
        accounts.block([ODD, "q"], True)
        accounts.set_limits([ODD], limits)
        accounts.block(["q"], False)
        accounts.erase_player(ODD)
        assert accounts.restrictions([ODD, "q", "r"]) == {
            ODD: Restrictions(True, limits),
            "q": Restrictions(),
        }


def test_several_may_make_and_write_the_accounts_at_once(location):
    def add(number):
        with closing(open_accounts(location)) as accounts:
            accounts.add_token(Token(str(number), bytes([number]), "name", "dealer", (), number))

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(add, range(6)))
    with closing(open_accounts(location)) as accounts:
        assert [token.id for token in accounts.tokens()] == list("012345")


def test_erased_and_replaced_details_are_in_no_file(tmp_path):
    def everything():
        return b"".join(path.read_bytes() for path in tmp_path.iterdir())

    with closing(open_accounts(str(tmp_path))) as accounts:
        accounts.put_player(Player("p", "Secret-Name", "secret-user", "secret-old" * 900))
        for number in range(20):
            accounts.put_player(Player(f"o{number}", "other" * 100, "", ""))
        accounts.put_player(Player("p", "Secret-Name", "secret-user", "secret-new"))
        accounts.open_sessions(["p"], 1)
        assert b"Secret-Name" in everything()
        accounts.erase_player("p")
        assert b"secret" not in everything().lower()
