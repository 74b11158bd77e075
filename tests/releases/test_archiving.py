"""What a release stored can be archived, and what it archived can be moved. Both read the same afterwards."""

import json

import pytest

from tests.releases.frozen import FIRST, having

VERIFY = "audit verify --data STORE --key latest.pub --checkpoint checkpoints.txt"


@pytest.mark.parametrize("release", [FIRST], indirect=True)
def test_a_store_from_before_the_archive_shrinks_and_prints_the_same(unpack):
    site = unpack("rules")
    journal = site.path / "data" / "journal.db"
    size, rounds = journal.stat().st_size, "audit rounds --data STORE --json"
    [listed] = site.run(rounds)
    show = f"audit show {json.loads(listed)['rounds'][100]['round']} --data STORE --json"
    shown, *_, listed_again, shown_again = site.run(
        show, "audit archive --data STORE --to archive --until 2100-01-01", VERIFY, rounds, show
    )
    assert (listed_again, shown_again) == (listed, shown)
    blocks = sum(file.stat().st_size for file in (site.path / "archive").rglob("*.gz"))
    assert blocks and journal.stat().st_size + blocks < size / 2


@pytest.mark.parametrize("release", having("sqlite/archive"), indirect=True)
def test_a_released_archive_is_needed_and_can_be_moved(unpack):
    site = unpack("sqlite")
    (site.path / "archive").rename(site.path / "moved")
    results = site.run_each([VERIFY, "audit archive --data STORE --to moved --until 2020-01-01", VERIFY])
    assert [bool(status) for status, _ in results] == [True, False, False]
