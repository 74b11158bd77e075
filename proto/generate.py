"""Generates service/cutcard/v1 from the protos. With --check, fails if the committed code is out of date."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

PROTO = Path(__file__).resolve().parent
TARGET = PROTO.parent / "service" / "cutcard" / "v1"


def generate() -> dict[str, str]:
    """The text of each generated file, by name."""
    sources = sorted(PROTO.glob("cutcard/v1/*.proto"))
    services = [source for source in sources if "\nservice " in source.read_text()]
    # protoc finds the mypy plugins on PATH, and they are installed beside this interpreter.
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTO}"]
    with tempfile.TemporaryDirectory() as out:
        for outputs, inputs in (
            ([f"--python_out={out}", f"--mypy_out=quiet:{out}"], sources),
            ([f"--grpc_python_out={out}", f"--mypy_grpc_out=quiet:{out}"], services),
        ):
            subprocess.run([*protoc, *outputs, *map(str, inputs)], check=True, env=env)
        files = {path.name: path.read_text() for path in Path(out, "cutcard", "v1").iterdir()}
    imports = [f"from cutcard.v1.{source.stem}_pb2 import *\n" for source in sources]
    files["__init__.py"] = '"""Every message and enum of the API, generated from proto/."""\n\n' + "".join(
        imports
    )
    return files


def main() -> None:
    wanted = generate()
    present = {path.name: path.read_text() for path in TARGET.glob("*.py*")}
    stale = sorted(name for name in wanted.keys() | present.keys() if wanted.get(name) != present.get(name))
    if "--check" in sys.argv:
        sys.exit(f"out of date, run `make proto`: {', '.join(stale)}" if stale else 0)
    for name in stale:
        if name in wanted:
            (TARGET / name).write_text(wanted[name])
        else:
            (TARGET / name).unlink()


if __name__ == "__main__":
    main()
