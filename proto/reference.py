"""Generates docs/api.md from the protos' comments and the server's rules. --check fails if it is stale."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from google.protobuf import descriptor_pb2 as described

from cutcard.api.access.caller import role_name
from cutcard.api.server import RPCS
from cutcard.sim.studio.driver import Cast
from cutcard.sim.studio.house import House
from cutcard.sim.studio.practice import Practice

PROTO = Path(__file__).resolve().parent
TARGET = PROTO.parent / "docs" / "api.md"
HEAD = """# API reference

This page is for the developer of a client, and lists every method and message. For example, with
`cutcard serve` running, this call asks what table `bj1` is waiting for. The answer is shortened here.

```console
$ grpcurl -plaintext -d '{"table": "bj1"}' 127.0.0.1:50051 cutcard.v1.TableService/GetTable
{"state": {"table": "bj1", "due": {"kind": "DUE_KIND_BETS", "prompt": "18", "round": "bj1-88177511-2"}}}
```

Bets are due, so a gateway may now call `PlaceBet` with that round. [Connecting a studio](integration.md)
plays a whole round, [Security](security.md) has the tokens and limits, and the [glossary](glossary.md)
defines the words. The standard health service and reflection are served too.

`make proto` generates this page from `proto/cutcard/v1`.
"""
# Stored in the journal, and never sent over the API.
LEFT_OUT = {"snapshot.proto"}
ROLES = {rpc.method: rpc.roles for rpc in (*RPCS, *Practice(House(Cast(seed=0, pace=0))).rpcs)}
Field = described.FieldDescriptorProto


class Source:
    """One .proto file. A path is a place in its descriptor, by field numbers and indexes."""

    def __init__(self, file: described.FileDescriptorProto) -> None:
        self.file = file
        self._places = {tuple(place.path): place for place in file.source_code_info.location}

    def comment(self, *path: int) -> str:
        return " ".join(self._places[path].leading_comments.split()).replace("|", "\\|")

    def introduction(self) -> list[str]:
        # It stands before the `syntax` line, which is field 12.
        return [" ".join(part.split()) for part in self._places[(12,)].leading_comments.split("\n\n")]

    def services(self) -> Iterator[str]:
        for s, service in enumerate(self.file.service):
            yield f"\n### {service.name}\n\n{self.comment(6, s)}\n"
            yield "| method | request | response | roles | |\n|---|---|---|---|---|"
            for m, method in enumerate(service.method):
                roles = ", ".join(map(role_name, sorted(ROLES[f"cutcard.v1.{service.name}/{method.name}"])))
                request = "stream " * method.client_streaming + link(method.input_type)
                response = "stream " * method.server_streaming + link(method.output_type)
                yield f"| `{method.name}` | {request} | {response} | {roles} | {self.comment(6, s, 2, m)} |"

    def types(self) -> Iterator[str]:
        for index, message in enumerate(self.file.message_type):
            yield from self._message(message, message.name, (4, index))
        for e, enum in enumerate(self.file.enum_type):
            yield f"\n### {enum.name}\n\n{self.comment(5, e)}\n\n| value | |\n|---|---|"
            for v, value in list(enumerate(enum.value))[1:]:
                yield f"| `{value.name}` | {self.comment(5, e, 2, v)} |"

    def _message(self, message: described.DescriptorProto, name: str, path: tuple[int, ...]) -> Iterator[str]:
        yield f"\n### {name}\n\n{self.comment(*path)}"
        if message.field:
            yield "\n| field | type | |\n|---|---|---|"
        for index, field in enumerate(message.field):
            yield f"| `{field.name}` | {field_type(field, message)} | {self.comment(*path, 2, index)} |"
        for index, nested in enumerate(message.nested_type):
            if not nested.options.map_entry:
                yield from self._message(nested, f"{name}.{nested.name}", (*path, 3, index))


def link(type_name: str) -> str:
    name = type_name.removeprefix(".cutcard.v1.")
    return "the table's state" if name == "Snapshot" else f"[{name}](#{name.lower().replace('.', '')})"


def field_type(field: Field, message: described.DescriptorProto) -> str:
    for entry in message.nested_type:
        if entry.options.map_entry and field.type_name.endswith(f".{entry.name}"):
            return f"map of {' to '.join(field_type(part, entry) for part in entry.field)}"
    name = (
        link(field.type_name)
        if field.type_name
        else Field.Type.Name(field.type).removeprefix("TYPE_").lower()
    )
    if field.label == Field.LABEL_REPEATED:
        return f"repeated {name}"
    if field.proto3_optional:
        return f"optional {name}"
    return (
        f"{name}, one of `{message.oneof_decl[field.oneof_index].name}`"
        if field.HasField("oneof_index")
        else name
    )


def reference() -> str:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "set")
        paths = [str(path) for path in sorted(PROTO.glob("cutcard/v1/*.proto")) if path.name not in LEFT_OUT]
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTO}", "--include_source_info"]
        subprocess.run([*protoc, f"--descriptor_set_out={out}", *paths], check=True)
        files = described.FileDescriptorSet.FromString(out.read_bytes()).file
    sources = [Source(file) for file in sorted(files, key=lambda file: file.name)]
    lines = [HEAD, "## Services", *(line for source in sources for line in source.services())]
    for source in sources:
        lines += [
            f"\n## {Path(source.file.name).name}\n",
            "\n\n".join(source.introduction()),
            *source.types(),
        ]
    return "\n".join(lines) + "\n"


def main() -> None:
    wanted = reference()
    if "--check" not in sys.argv:
        TARGET.write_text(wanted)
    elif TARGET.read_text() != wanted:
        sys.exit("docs/api.md is out of date: run `make proto`")


if __name__ == "__main__":
    main()
