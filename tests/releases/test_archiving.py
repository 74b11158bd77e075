"""What the release stored can be archived, and reads the same afterwards."""


def test_a_released_store_shrinks_and_prints_the_same(unpack):
    site = unpack("rules")
    journal = site.path / "data" / "journal.db"
    lines = ["audit rounds --data STORE --json", "audit show script-da59fe9a-104 --data STORE --json"]
    archive = "audit archive --data STORE --to archive --until 2100-01-01"
    verify = "audit verify --data STORE --key latest.pub --checkpoint checkpoints.txt"
    size = journal.stat().st_size
    printed = site.run_each([*lines, archive, verify, *lines])
    assert [status for status, _ in printed] == [0] * 6 and printed[:2] == printed[4:]
    blocks = sum(file.stat().st_size for file in (site.path / "archive").rglob("*.gz"))
    assert blocks and journal.stat().st_size + blocks < size / 2
