"""Freezes this checkout as the last of `RELEASES`. See ../README.md."""

import os
import shutil
import tempfile
from pathlib import Path

from cutcard.runtime.ops.logs import configure_logging
from tests.postgres import Postgres, find_programs
from tests.releases.freezing import record, stores
from tests.releases.freezing.staged import sitecustomize
from tests.releases.frozen import HOME, RELEASES

release = RELEASES[-1]
configure_logging("error")
os.environ["PYTHONPATH"] = str(Path(sitecustomize.__file__).parent)
postgres = Postgres(find_programs())
try:
    with tempfile.TemporaryDirectory() as written, tempfile.TemporaryDirectory() as unpacked:
        stores.write(Path(written), postgres)
        shutil.rmtree(HOME / release, ignore_errors=True)
        stores.keep(Path(written), HOME / release)
        record.write(release, Path(unpacked), postgres)
finally:
    postgres.remove()
print(f"Wrote {os.path.relpath(HOME / release)}. Now run pytest on {os.path.relpath(HOME)}.")
