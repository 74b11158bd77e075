"""The bundle: records for another machine, as JSON Lines. docs/audit.md describes the format."""

import base64
import binascii
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from hashlib import sha256
from typing import Any

from google.protobuf.json_format import MessageToDict, ParseDict, ParseError

from cutcard import v1 as pb
from cutcard.audit.export.lines import Lines
from cutcard.audit.segment import HashedRecord, Segment
from cutcard.audit.times import iso_time
from cutcard.audit.wrong import Wrong
from cutcard.errors import CutcardError
from cutcard.journal.store import KeyEntry

FORMAT = "cutcard-bundle"
VERSION = 1


@dataclass(frozen=True, slots=True)
class Selection:
    """Which records were asked for. The default is all."""

    tables: tuple[str, ...] = ()
    since_ms: int | None = None
    until_ms: int | None = None
    round: str = ""
    retired_only: bool = False

    @property
    def from_the_start(self) -> bool:
        return self.since_ms is None and not self.round

    @property
    def to_the_end(self) -> bool:
        return self.until_ms is None and not self.round and not self.retired_only

    def has_all_of(self, table: str) -> bool:
        return self.from_the_start and self.to_the_end and (not self.tables or table in self.tables)

    def describe(self) -> str:
        """Empty if nothing is left out."""
        since = "" if self.since_ms is None else f" from {iso_time(self.since_ms)}"
        until = "" if self.until_ms is None else f" until {iso_time(self.until_ms)}"
        limits = (
            (self.round, f"round {self.round}"),
            (self.tables, f"table {', '.join(self.tables)}"),
            (since or until, f"the time{since}{until}"),
            (self.retired_only, "retired shoes"),
        )
        return ", and only ".join(words for applies, words in limits if applies)


@dataclass(frozen=True, slots=True)
class Header:
    store: str
    lineage: str
    keys: tuple[KeyEntry, ...]
    selection: Selection


def write_bundle(write: Callable[[bytes], object], header: Header, segments: Iterable[Segment]) -> None:
    checksum = sha256()

    def put(fields: dict[str, object]) -> None:
        line = json.dumps(fields, separators=(",", ":")).encode() + b"\n"
        checksum.update(line)
        write(line)

    put({"format": FORMAT, "version": VERSION, **asdict(header)})
    for segment in segments:
        edge = list(map(_encode, segment.edge))
        cosigned = [MessageToDict(each, preserving_proto_field_name=True) for each in segment.cosigned]
        put(
            {
                "table": segment.table,
                "first": segment.first,
                "last": segment.last,
                "edge": edge,
                "head": segment.head,
                **({"cosigned": cosigned} if cosigned else {}),
            }
        )
        for hashed in segment.records:
            fields = {
                "sequence": hashed.sequence,
                "record": _encode(hashed.record),
                "leaf": _encode(hashed.leaf),
            }
            if hashed.checkpoint:
                fields["checkpoint"] = hashed.checkpoint
            if hashed.path is not None:
                fields["path"] = list(map(_encode, hashed.path))
            put(fields)
    put({"sha256": checksum.hexdigest()})


class BundleReader:
    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self.header = read_header(lines, FORMAT, VERSION)

    def segments(self) -> Iterator[Segment]:
        """Each must be used before the next is asked for."""
        seen = set()
        while True:
            match fields := self._lines.peek():
                case {
                    "table": str(table),
                    "first": int(first),
                    "last": int(last),
                    "edge": list(edge),
                    "head": str(head),
                } if 0 < first <= last and table not in seen:
                    seen.add(table)
                    cosigned = self._cosigned(fields.get("cosigned", []))
                    self._lines.take()
                    records = self._records()
                    yield Segment(table, first, last, tuple(map(self._decode, edge)), records, head, cosigned)
                    for _ in records:
                        pass
                case {"sha256": str(checksum)}:
                    if checksum != self._lines.checksum:
                        raise Wrong("the file has changed since it was exported: its checksum does not match")
                    self._lines.require_end()
                    return
                case _:
                    raise self._lines.damaged()

    def _records(self) -> Iterator[HashedRecord]:
        while True:
            match fields := self._lines.peek():
                case {"sequence": int(sequence), "record": record, "leaf": leaf}:
                    note, path = fields.get("checkpoint", ""), fields.get("path", [])
                    if not isinstance(note, str) or not isinstance(path, list):
                        raise self._lines.damaged()
                    self._lines.take()
                    hashes = tuple(map(self._decode, path)) if path else ()
                    yield HashedRecord(sequence, self._decode(record), self._decode(leaf), note, hashes)
                case {"table": _} | {"sha256": _}:
                    return
                case _:
                    raise self._lines.damaged()

    def _cosigned(self, listed: Any) -> list[pb.CosignedEntry]:
        try:
            return [ParseDict(each, pb.CosignedEntry()) for each in listed]
        except (ParseError, TypeError):
            raise self._lines.damaged() from None

    def _decode(self, text: Any) -> bytes:
        try:
            return binascii.a2b_base64(text, strict_mode=True)
        except (ValueError, TypeError):
            raise self._lines.damaged() from None


def read_header(lines: Lines, format: str, latest: int) -> Header:
    match lines.first:
        case {"format": str(name), "version": int(version)} if name == format and version > latest:
            raise CutcardError(
                f"{lines.path} is a {format.removeprefix('cutcard-')} of version {version},"
                f" and this cutcard reads {latest}: upgrade cutcard"
            )
        case {
            "format": str(name),
            "version": 1,
            "store": str(store),
            "lineage": str(lineage),
            "keys": list(keys),
            "selection": {
                "tables": list(tables),
                "since_ms": int() | None as since_ms,
                "until_ms": int() | None as until_ms,
                "round": str(round_id),
                "retired_only": bool(retired_only),
            },
        } if name == format and all(isinstance(key, dict) for key in keys):
            listed = tuple(KeyEntry(str(key.get("key")), str(key.get("handover"))) for key in keys)
            selection = Selection(tuple(map(str, tables)), since_ms, until_ms, round_id, retired_only)
            return Header(store, lineage, listed, selection)
    raise lines.foreign()


def _encode(data: bytes) -> str:
    return base64.b64encode(data).decode()
