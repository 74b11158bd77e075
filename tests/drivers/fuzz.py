"""Fuzzes one codec with atheris: python -m tests.drivers.fuzz PROTOCOL [-max_total_time=120]."""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["cutcard_drivers"]):
    from tests.drivers.streams import check_any_bytes, frames


def main():
    protocol = sys.argv[1]

    def one_input(data):
        if data:
            check_any_bytes(protocol, data[1:], step=1 + data[0] % 16)

    with tempfile.TemporaryDirectory() as corpus:
        good = frames(protocol, ["As", "As", "Td", "2c"])
        for count in range(1, len(good) + 1):
            Path(corpus, str(count)).write_bytes(b"\0" + b"".join(good[:count]))
        atheris.Setup([sys.argv[0], corpus, "-max_len=1500", "-len_control=20", *sys.argv[2:]], one_input)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
