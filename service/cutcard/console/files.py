"""The pages' files, read once, so that no request ever names a path on the disk."""

from pathlib import Path
from typing import NamedTuple

_STATIC = Path(__file__).with_name("static")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class StaticFile(NamedTuple):
    body: bytes
    content_type: str


def static_files() -> dict[str, StaticFile]:
    return {
        path.relative_to(_STATIC).as_posix(): StaticFile(path.read_bytes(), _TYPES[path.suffix])
        for path in _STATIC.rglob("*")
        if path.suffix in _TYPES
    }
