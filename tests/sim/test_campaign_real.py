"""What real episodes have beyond one node: a database, namespaces, and the release."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import psycopg
import pytest
from click.testing import CliRunner
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from cutcard import v1 as pb
from cutcard.cli.simulation import campaign
from cutcard.errors import CutcardError
from cutcard.sim.campaign.auditor.evidence import Breach
from cutcard.sim.campaign.auditor.supervisors import Supervisors
from cutcard.sim.campaign.episodes import Episode, plan
from cutcard.sim.campaign.real import released
from cutcard.sim.campaign.real.means import Feature, Means
from cutcard.sim.campaign.real.namespaces import Link, Manner, Namespaces
from cutcard.sim.campaign.setups import random_table
from cutcard.sim.people import Chance

RELEASE = Path(__file__).parents[1] / "releases" / "fcc1a28"
ECHO = """
import socket, sys
listener = socket.socket(type=socket.SOCK_DGRAM)
listener.bind(("", 7))
print(flush=True)
while True:
    said, sender = listener.recvfrom(99)
    try:
        listener.sendto(said, sender)
    except OSError:
        pass
"""


def why_no_namespaces():
    try:
        with Namespaces([]):
            return ""
    except CutcardError as error:
        return str(error)


def ip(*arguments):
    return subprocess.run(["ip", *arguments], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("manner", Manner)
def test_a_cut_stops_one_link_heals_and_leaves_the_machines_network_alone(manner):
    # Root is not something that CI can install.
    if why := why_no_namespaces():
        pytest.skip(why)
    before = ip("-brief", "link"), ip("route")
    with Namespaces(["one", "two"]) as network, network.on_the_floor():

        def answers(link, patience_s=30):
            with socket.socket(type=socket.SOCK_DGRAM) as asking:
                asking.settimeout(patience_s)
                asking.sendto(b"?", (network.hosts("one", link)[0], 7))
                return asking.recv(99) == b"?"

        launcher = network.launcher("one")
        with subprocess.Popen([*launcher, sys.executable, "-c", ECHO], stdout=subprocess.PIPE) as echo:
            try:
                echo.stdout.readline()
                assert answers(Link.CLIENTS)
                with network.cut("one", [Link.CLIENTS], manner):
                    assert answers(Link.DATABASE)
                    with pytest.raises(TimeoutError):
                        answers(Link.CLIENTS, 0.2)
                assert answers(Link.CLIENTS)
            finally:
                echo.kill()
    assert (ip("-brief", "link"), ip("route")) == before
    assert launcher[-1].removesuffix("one") not in ip("netns")


@pytest.mark.timeout(300)
def test_an_episode_on_two_nodes_loses_nothing_and_drops_its_database(database):
    options = ["--postgres", database, *([] if why_no_namespaces() else ["--partitions"])]
    ran = CliRunner().invoke(campaign.command, ["--rounds", "0", "--kills", "1", "--seed", "1", *options])
    assert ran.exit_code == 0, ran.output
    assert "kill -9 of one node of two" in ran.output
    assert ("\npartitions " in ran.output) == ("--partitions" in options)
    assert "upgrades in mid-round (--released)." in ran.output
    with psycopg.connect(database) as connection:
        assert not connection.execute("SELECT FROM pg_database WHERE datname ~ 'campaign'").fetchall()


@pytest.mark.parametrize(
    ("program", "words"),
    [
        (None, "install iproute2"),
        ("echo 'mount: Operation not permitted' >&2; exit 1", "not permitted. Partitions need the rights"),
    ],
)
def test_what_partitions_lack_is_named(tmp_path, monkeypatch, program, words):
    if program:
        (tmp_path / "ip").write_text(f"#!/bin/sh\n{program}\n")
        (tmp_path / "ip").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert words in why_no_namespaces()


@pytest.mark.parametrize(
    ("means", "words"),
    [
        (Means(partitions=True), "give --postgres with --partitions"),
        (Means(postgres="some/directory"), "give --postgres a URL"),
        (Means(released=Path("/bin/false")), "has no `serve` command"),
    ],
)
def test_means_that_cannot_work_are_refused_before_any_episode(means, words):
    with pytest.raises(CutcardError, match=words):
        means.check()


def test_a_replay_asks_for_the_options_that_its_episode_had():
    ran = CliRunner().invoke(campaign.command, ["--replay", "1-4-10kills-cluster-upgrade"])
    assert (ran.exit_code, "needs --postgres and --released" in ran.output) == (2, True)


def test_the_plan_uses_what_it_is_given_and_a_name_keeps_its_kind():
    planned = plan(7, 500, 80, Means("postgresql://", partitions=True, released=Path("cutcard")))
    assert {feature for each in planned for feature in each.kind} == set(Feature)
    assert [Episode.parse(str(each)) for each in planned] == planned
    assert not any(each.kind for each in plan(7, 500, 80))


def test_a_table_for_the_release_has_only_keys_that_it_knew():
    known = set(json.loads((RELEASE / "config-keys.json").read_text()))
    for seed in range(20):
        table = released.as_released(random_table(Chance(str(seed))))
        table["limits"] = table["limits"]["EUR"]
        for name, value in table.items():
            keys = [f"{name}.{key}" for key in value] if isinstance(value, dict) else [name]
            assert {f"table.{key}" for key in keys} <= known


def test_every_part_of_a_command_that_the_release_lacks_is_known_to_be_new():
    files = FileDescriptorSet.FromString((RELEASE / "protos.binpb").read_bytes()).file
    old = {message.name: {f.name for f in message.field} for file in files for message in file.message_type}

    def new_parts(message):
        for field in message.fields:
            if field.name not in old[message.name]:
                yield message.name, field.name
            elif field.message_type and field.message_type.name in old:
                yield from new_parts(field.message_type)

    # The service itself fills in the dealer's token.
    for message, field in set(new_parts(pb.Command.DESCRIPTOR)) - {("Command", "dealer_token")}:
        assert field in released._NEW_FIELDS.get(message, released._NEW_KINDS), (message, field)


@pytest.mark.parametrize("approver", ["sue", "sam"])
def test_the_auditor_follows_an_approval_as_the_release_wrote_it(approver):
    settings = pb.Settings(limits=[{"currency": "EUR", "second_supervisor_above": 1000}])
    void = pb.Ruling(supervisor="sam", void_seat={"seat": 1})
    approve = pb.Ruling(supervisor=approver, approve={"proposal": 7})
    supervisors = Supervisors()

    def take(ruling, **event):
        record = pb.Record(input={"command": {"rule": {"ruling": ruling}}}, events=[event])
        return supervisors.made(record, settings, "round")

    take(void, ruling_proposed={"id": 7})
    made = {"ruling": void, "effect": {"moved": {"EUR": 1001}}}
    if approver == "sam":
        with pytest.raises(Breach, match="too much alone"):
            take(approve, ruling_made=made)
    else:
        assert take(approve, ruling_made=made) == void
