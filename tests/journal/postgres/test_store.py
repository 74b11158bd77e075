"""Leases, fencing and outages, on a real server."""

import dataclasses
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psycopg
import pytest

from cutcard.journal.opening import describe, open_store
from cutcard.journal.postgres.connections import Connections
from cutcard.journal.store import StoreAway, StoreError
from tests.journal.desk import HOUR_MS, Desk, ended, tamper, transfer, wait_until
from tests.postgres import PASSWORD, Postgres, find_programs


@pytest.fixture
def nodes(database, tmp_path):
    with Desk(database, tmp_path) as a, Desk(database, tmp_path) as b:
        yield a, b


def beat(node, **changes):
    return node.store.leases.beat(dataclasses.replace(node.member, **changes), HOUR_MS)


def acquire(node, *tables):
    return node.store.leases.acquire(node.member.incarnation, tables)


def lapse(node):
    expired = "UPDATE members SET expires = now() - INTERVAL '1 second'"
    tamper(node.location, f"{expired} WHERE incarnation = '{node.member.incarnation}'")


def waiting_for_locks(database):
    with psycopg.connect(database) as connection:
        return connection.execute("SELECT count(*) FROM pg_locks WHERE NOT granted").fetchone()[0]


def test_the_life_of_a_lease(nodes):
    a, b = nodes
    one, other = a.member.incarnation, b.member.incarnation
    assert acquire(a, "t") == {}
    beat(a, tables=frozenset("tu"))
    assert acquire(a, "t", "u") == {"t": 1, "u": 1}
    assert beat(b).members == {one: dataclasses.replace(a.member, tables=frozenset("tu")), other: b.member}
    assert acquire(b, "t", "v") == {"v": 1}
    assert acquire(a, "t") == {"t": 2}

    a.store.leases.release("t", 1)
    assert beat(b).leases == {"t": (one, 2), "u": (one, 1), "v": (other, 1)}
    a.store.leases.release("t", 2)
    assert "t" not in beat(b).leases
    assert acquire(b, "t") == {"t": 3}

    beat(a, leaving=True)
    assert beat(b).members[one] == dataclasses.replace(a.member, leaving=True)
    a.store.leases.leave(one)
    roster = beat(b)
    assert (list(roster.members), sorted(roster.leases)) == ([other], ["t", "v"])
    assert acquire(b, "u") == {"u": 2}
    assert len(beat(a).members) == 2


def test_a_heartbeat_lapses_by_itself(nodes):
    a, b = nodes
    a.take("t")
    a.store.leases.beat(a.member, 30)
    wait_until(lambda: "t" not in beat(b).leases)
    assert acquire(a, "u") == {}
    assert acquire(b, "t") == {"t": 2}


def test_a_member_is_late_once_it_has_been_silent_for_a_third_of_its_lease(nodes):
    a, b = nodes
    beat(a)
    tamper(a.location, "UPDATE members SET expires = expires - INTERVAL '15 minutes'")
    assert beat(b).late == {}
    tamper(a.location, "UPDATE members SET expires = expires - INTERVAL '15 minutes'")
    assert beat(b).late == {a.member.incarnation: pytest.approx(1800, abs=60)}
    assert beat(a).late == {}


def test_the_first_node_back_from_an_outage_does_not_take_every_table(nodes):
    a, b = nodes
    a.take("t")
    b.take("u")
    lapse(a)
    lapse(b)
    assert set(beat(b).leases) == {"t", "u"}
    assert acquire(b, "t") == {}


def test_a_former_owner_writes_nothing_to_the_tables_that_it_lost(nodes):
    a, b = nodes
    stored = a.batch("lost", transfer("paid"))
    a.take("kept", "freed")
    a.store.commit([stored])
    a.store.leases.release("freed", a.epochs["freed"])
    lapse(a)
    b.take("lost")
    # An answer that never arrived: the rows are there, so they count, though the lease has moved.
    assert a.store.commit([stored]) == set()
    late = [a.batch("lost", ended("r"), transfer("twice")), a.batch("kept"), a.batch("freed")]
    assert a.store.commit(late, ["paid"]) == {"lost", "freed"}
    assert [b.store.head(table) for table in ("lost", "kept", "freed")] == [1, 1, 0]
    assert (b.store.round("r"), b.store.outbox("lost")) == (None, [])
    assert b.write("lost").sequence == 2
    assert a.store.commit(late[:1]) == {"lost"}


def test_a_takeover_waits_for_an_append_in_flight_and_finds_it(nodes, database):
    a, b = nodes
    batch = a.batch("t", transfer("w"))
    lapse(a)
    with ThreadPoolExecutor(2) as threads, psycopg.connect(database) as brake:
        # This holds the append up after it has checked its lease.
        brake.execute("LOCK cutcard.outbox")
        append = threads.submit(a.store.commit, [batch])
        wait_until(lambda: waiting_for_locks(database) == 1)
        takeover = threads.submit(b.take, "t")
        wait_until(lambda: waiting_for_locks(database) == 2)
        brake.rollback()
        takeover.result()
        assert (append.result(), b.logs["t"].size) == (set(), 1)


def test_an_append_that_waited_for_a_takeover_is_fenced(nodes, database):
    a, b = nodes
    batch = a.batch("t")
    lapse(a)
    beat(b)
    with (
        ThreadPoolExecutor(1) as threads,
        psycopg.connect(database, options="-c search_path=cutcard") as takeover,
    ):
        takeover.execute("SELECT acquire(%s, '[\"t\"]')", [b.member.incarnation])
        append = threads.submit(a.store.commit, [batch])
        wait_until(lambda: waiting_for_locks(database) == 1)
        takeover.commit()
        assert (append.result(), a.store.head("t")) == ({"t"}, 0)


def test_nodes_that_race_for_tables_never_share_one(nodes):
    tables = [f"t{n}" for n in range(200)]
    for node in nodes:
        beat(node)
    with ThreadPoolExecutor(2) as threads:
        won = threads.map(lambda node, wanted: acquire(node, *wanted), nodes, (tables, tables[::-1]))
        assert sorted(table for each in won for table in each) == sorted(tables)


def test_connections_that_died_while_idle_are_replaced_unseen(nodes, database):
    a, _ = nodes
    a.fill("t", 2)
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    tamper(database, f"SELECT pg_terminate_backend(pid) {others}")
    assert a.write("t").sequence == a.store.head("t") == 3
    assert "t" in beat(a).leases


@pytest.mark.usefixtures("postgres")
def test_a_failover_to_a_synchronous_standby_loses_nothing(tmp_path):
    with ExitStack() as servers:
        primary = Postgres(find_programs())
        servers.callback(primary.remove)
        primary.start()
        standby = Postgres(find_programs(), standby_of=primary)
        servers.callback(standby.remove)
        standby.start()
        with psycopg.connect(primary.url(), autocommit=True) as connection:
            connection.execute("ALTER SYSTEM SET synchronous_standby_names = '*'")
            connection.execute("SELECT pg_reload_conf()")
            wait_until(lambda: ("sync",) in connection.execute("SELECT sync_state FROM pg_stat_replication"))
        both = primary.url().replace("@", f"@127.0.0.1:{standby.port},")
        desk = servers.enter_context(Desk(both, tmp_path))
        rows = desk.fill("t", 25)

        primary.stop(crash=True)
        batch = desk.batch("t")
        with pytest.raises(StoreAway):
            desk.store.commit([batch])
        tamper(standby.url(), "SELECT pg_promote()")
        assert desk.store.commit([batch]) == set()
        assert list(desk.store.rows("t")) == rows + batch.rows


def test_the_privileges_that_the_manual_lists_are_enough(database, tmp_path):
    name = database.rpartition("/")[2]
    owner, auditor = (database.replace("cutcard:", f"{name}_{role}:") for role in ("owner", "auditor"))
    for role in ("owner", "auditor"):
        tamper(database, f"CREATE ROLE {name}_{role} LOGIN PASSWORD '{PASSWORD}'")
    with pytest.raises(StoreError, match="permission denied"):
        open_store(owner, write=True)
    tamper(database, f"CREATE SCHEMA cutcard AUTHORIZATION {name}_owner")
    with Desk(owner, tmp_path) as desk:
        desk.fill("t", 3)
    with pytest.raises(StoreError, match="grant it USAGE and SELECT"):
        open_store(auditor)
    tamper(owner, f"GRANT USAGE ON SCHEMA cutcard TO {name}_auditor")
    tamper(owner, f"GRANT SELECT ON ALL TABLES IN SCHEMA cutcard TO {name}_auditor")
    with closing(open_store(auditor)) as store:
        assert store.head("t") == 3


def test_a_frozen_server_is_away(postgres):
    with closing(Connections(postgres.url(), write=True, size=1, timeout_s=0.5)) as pool:
        wait_until(lambda: answers(pool))
        with postgres.frozen(), pytest.raises(StoreAway, match="no answer"):
            pool.run("SELECT 1")
        wait_until(lambda: answers(pool))


def answers(pool):
    try:
        return pool.run("SELECT 1") == [(1,)]
    except StoreAway:
        return False


@pytest.mark.parametrize(("asked", "used"), [("off", "on"), ("remote_apply", "remote_apply")])
def test_commits_are_synchronous_whatever_the_server_is_told(postgres, asked, used):
    url = f"{postgres.url()}?options=-csynchronous_commit%3D{asked}"
    with closing(Connections(url, write=True, size=1, timeout_s=30)) as pool:
        assert pool.run("SHOW synchronous_commit") == [(used,)]


def test_a_database_that_is_not_ours_is_refused(postgres, database):
    tamper(database, "CREATE SCHEMA cutcard; CREATE TABLE cutcard.photos (name TEXT)")
    with pytest.raises(StoreError, match="not a journal"):
        open_store(database, write=True)
    # An empty schema that an administrator has made is used.
    tamper(database, "DROP TABLE photos")
    open_store(database, write=True).close()
    tamper(database, "UPDATE format SET version = 3")
    with pytest.raises(StoreError, match="upgrade cutcard"):
        open_store(database)
    with pytest.raises(StoreError, match="encoding LATIN1"):
        open_store(postgres.new_database("ENCODING 'LATIN1' TEMPLATE template0"), write=True)


def test_a_wrong_url_is_named_without_its_password(postgres):
    good = postgres.url()
    for url, words in [
        (postgres.url("absent"), "does not exist"),
        (good.replace(PASSWORD, f"{PASSWORD}-2"), "authentication failed"),
        (good.replace(PASSWORD, f"a@{PASSWORD}"), "%40"),
        (good.replace(PASSWORD, f"a/{PASSWORD}"), "%2F"),
        (good.replace(PASSWORD, f"%z{PASSWORD}"), "not a PostgreSQL URL"),
        (f"{good}?colour=red", "not a PostgreSQL URL"),
        (f"{good}?connect_timeout=soon", "connect_timeout"),
        (good.replace("postgresql", "mysql"), "mysql:// URL"),
        (good.replace("//", "/"), "write a database as a URL"),
    ]:
        with pytest.raises(StoreError, match=words) as refusal:
            open_store(url, write=True)
        assert PASSWORD not in str(refusal.value)
        assert not isinstance(refusal.value, StoreAway)


@pytest.mark.parametrize(
    ("location", "shown"),
    [
        ("postgresql://u:secret@db:5432/x?sslmode=require", "postgresql://u@db:5432/x"),
        ("postgres://db/x?user=u&password=sec@ret", "postgres://db/x"),
        ("postgresql://u:s/e?c@ret@db/x", "postgresql://u@db/x"),
        ("da\x1bta", "da\\x1bta"),
    ],
)
def test_describe(location, shown):
    assert describe(location) == shown


def test_a_missing_psycopg_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(StoreError, match=r"cutcard\[postgres\]"):
        open_store("postgresql:///unused")
