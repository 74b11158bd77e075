"""Flips one bit at a time in the files of a killed service. It then plays and pays right, or says why not."""

import os
import random
import shutil
from collections import Counter

import grpc
from structlog.testing import capture_logs

from cutcard.backup import copies
from cutcard.errors import CutcardError
from tests.rig import TABLE, reason_of, rig, until
from tests.runtime.damage.scene import as_if_killed, damage_of, deal_to_twenty, finish, play
from tests.wallet.desk import PATIENT_MS, WatchedWallet, answer, key_in

SEED = int(os.environ.get("FLIP_SEED", "1"))
FLIPS = int(os.environ.get("FLIPS", "60"))
# How often each is chosen.
FILES = {"journal.db": 8, "journal.db-wal": 4, "accounts.db": 2, "checkpoints.txt": 1, "signing.key": 1}
PLAYER = {"player": "p1", "wallet_user": "account-1", "wallet_token": "token"}
WITHHELD = object()
PAYMENT = ("supplier_user", "amount", "currency", "round", "transaction_uuid", "reference_transaction_uuid")


class Payments:
    """A wallet's hook. It takes whatever comes with the player's token, and keeps no books."""

    def __init__(self):
        self.taken = set()
        self.refusing_wins = False

    async def __call__(self, call, fields, request):
        if fields["token"] != PLAYER["wallet_token"]:
            return answer(fields, "RS_ERROR_INVALID_TOKEN")
        if self.refusing_wins and "reference_transaction_uuid" in fields:
            return answer(fields, "RS_ERROR_UNKNOWN")
        self.taken.add(tuple(fields.get(name) for name in PAYMENT))
        return answer(fields)


async def make_image(directory, config, payments):
    """Some rounds are in the file and some in its log. A win is owed, and the hole card is face down."""
    async with rig(directory, **config) as r:
        await r.call("RegisterPlayer", **PLAYER)
        await r.open_table()
        for _ in range(4):
            await play(r)
    async with rig(directory, **config) as r:
        if (await r.state()).HasField("halt"):
            await r.rule(resume={})
        payments.refusing_wins = True
        signed = (await play(r)).last_sequence
        await deal_to_twenty(r)
        head = (await r.state()).sequence
        as_if_killed(directory / "data", directory / "image")
        payments.refusing_wins = False
        await r.call("RegisterPlayer", **PLAYER)
    return signed, head


def flip(path, chance):
    """Mostly where there is data, since much of a page is zeros."""
    data = bytearray(path.read_bytes())
    at = chance.randrange(len(data))
    while not data[at] and chance.random() < 0.98:
        at = chance.randrange(len(data))
    data[at] ^= 1 << chance.randrange(8)
    path.write_bytes(data)
    return at


async def carry_on(r, logs):
    """Finishes the round, and gives its result once the outbox is empty. Or else gives WITHHELD."""

    def emptied():
        return not r.service.node.store.stored_outbox(TABLE)

    def has_no_account():
        return any("UNKNOWN_PLAYER" in log.get("cause", "") for log in logs)

    await r.rule(resume={})
    result = await finish(r)
    await until(lambda: emptied() or has_no_account())
    if not emptied():
        return WITHHELD
    return result.round, result.dealer_hand.cards[:], [seat.net for seat in result.seats]


async def test_whatever_bit_is_flipped_it_pays_right_or_names_the_damage(tmp_path):
    chance, payments, outcomes = random.Random(SEED), Payments(), Counter()
    async with WatchedWallet(key := key_in(tmp_path)) as wallet:
        wallet.hook = payments
        config = {"wallet": {"url": wallet.url, "key": str(key), "timeout_ms": PATIENT_MS}}
        signed, head = await make_image(tmp_path, config, payments)

        async def run(file):
            shutil.rmtree(data := tmp_path / "data")
            shutil.copytree(tmp_path / "image", data)
            where = file and f"seed {SEED}: {file}, byte {flip(data / file, chance)}"
            payments.taken = set()
            with capture_logs() as logs:
                try:
                    async with rig(tmp_path, **config) as r:
                        if damage := await damage_of(r):
                            return where, damage
                        # Its start and the gap in its reads make one record.
                        if signed < (await r.state()).sequence <= head:
                            return where, None
                        return where, await carry_on(r, logs)
                except CutcardError as error:
                    return where, str(error)
                except grpc.aio.AioRpcError as error:
                    failures = [log["error"] for log in logs if log["event"] == "the store has failed"]
                    assert failures or reason_of(error) == "DAMAGED", (where, error.details())
                    return where, failures[0] if failures else error.details()

        async def is_salvaged(where):
            shutil.rmtree(new := tmp_path / "new", ignore_errors=True)
            try:
                copies.salvage(str(tmp_path / "data"), str(new))
            except CutcardError:
                return False
            async with rig(tmp_path, data="new", **config) as r:
                assert not await damage_of(r), where
            return True

        # Asking again for one of these moves no money.
        earlier = payments.taken
        _, right = await run("")
        owed = payments.taken
        assert right[1:] == (["9d", "8s"], [1000])
        assert [each[:2] for each in owed if each[1]] == [("account-1", 20_00000)] * 2

        for file in chance.choices(list(FILES), list(FILES.values()), k=FLIPS):
            where, outcome = await run(file)
            assert payments.taken <= owed | earlier, where
            if isinstance(outcome, str):
                assert file.removesuffix("-wal") in outcome or "the journal" in outcome, (where, outcome)
                outcomes["stopped"] += 1
                if "audit salvage" in outcome:
                    outcomes["salvaged" if await is_salvaged(where) else "needs a backup"] += 1
            elif outcome is WITHHELD:
                # A session that is damaged or cannot be found is like one that was erased.
                assert file == "accounts.db", where
                outcomes["withheld"] += 1
            elif outcome is None:
                # Records after the last checkpoint, which nothing outside the journal knows of.
                assert file == "journal.db-wal", where
                outcomes["lost unsigned records"] += 1
            else:
                assert (outcome, payments.taken) == (right, owed), where
                outcomes["right"] += 1
    print(outcomes)
    assert min(outcomes["salvaged"], outcomes["right"]) > FLIPS // 10
