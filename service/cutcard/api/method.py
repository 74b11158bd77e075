"""The shape of one gRPC method, as the protos describe it."""

from dataclasses import dataclass
from typing import Any

from google.protobuf.message import Message


@dataclass(frozen=True, slots=True)
class Method:
    # Such as "cutcard.v1.TableService/GetTable".
    method: str
    request_type: type[Message]
    response_type: type[Any]
    streams_requests: bool
    streams_responses: bool
