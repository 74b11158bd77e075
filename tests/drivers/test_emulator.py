"""The emulator's own promises."""

import pytest

from cutcard_drivers import DriverError
from cutcard_drivers.emulator import EmulatedReader, Faults
from cutcard_drivers.events import DECK
from cutcard_drivers.line import readable
from cutcard_drivers.shoe import Shoe
from tests.drivers.lines import Host, eventually


def test_a_seed_repeats_its_faults():
    def heard(seed):
        with (
            EmulatedReader("beetek", seed=seed, faults=Faults(misreads=0.3)) as reader,
            Host("beetek", reader.address) as host,
        ):
            for card in DECK:
                reader.present(card)
            return host.told(52)

    assert heard(1) == heard(1) != heard(2)


def test_an_unplugging_fault_is_seen_as_a_gap():
    with EmulatedReader("beetek", faults=Faults(unplugs=1)) as reader, Host("beetek", reader.address) as host:
        reader.present("As")
        assert host.told(3) == ["gap", "gap", "As"]


def test_a_reader_left_idle_looks_for_a_host_ever_less_often_and_still_finds_one(monkeypatch):
    waits_s = []

    def noting(descriptors, timeout_s):
        waits_s.append(timeout_s)
        return readable(descriptors, timeout_s)

    monkeypatch.setattr("cutcard_drivers.emulator.reader.readable", noting)
    with EmulatedReader("beetek") as reader:
        eventually(lambda: len(waits_s) >= 3)
        assert waits_s[0] < waits_s[1] < waits_s[2]
        with Host("beetek", reader.address) as host:
            reader.present("As")
            assert host.told(1) == ["As"]


def test_only_some_formats_report_a_cut_card():
    with EmulatedReader("angel") as reader, Host("angel", reader.address) as host:
        assert reader.cut_card()
        assert host.told(1) == ["cut_card"]
    with EmulatedReader("beetek") as reader:
        assert not reader.cut_card()


def test_a_file_is_never_replaced_by_the_link(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(DriverError, match="already exists"):
        EmulatedReader("beetek", link=tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_shoe_holds_full_decks():
    shoe = Shoe(2, seed=1)
    assert sorted(shoe.draw() for _ in range(104)) == sorted(DECK * 2)
    with pytest.raises(DriverError, match="empty"):
        shoe.draw()
