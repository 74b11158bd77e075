"""Server reflection, for any caller that may call anything, under both of its names."""

from collections.abc import AsyncIterator, Iterable
from dataclasses import replace
from typing import Any

from grpc_reflection.v1alpha import reflection

from cutcard import v1 as pb
from cutcard.api.rpc import PEOPLE, Call, Rpc, rpc


def reflection_rpcs(services: Iterable[str]) -> tuple[Rpc, Rpc]:
    servicer: Any = reflection.aio.ReflectionServicer(services)

    @rpc(f"{reflection.SERVICE_NAME}/ServerReflectionInfo", *PEOPLE, pb.ROLE_AGENT)
    async def reflect(call: Call, first: Any) -> None:
        async def requests(request: Any) -> AsyncIterator[Any]:
            while request is not None:
                yield request
                request = await call.receive()

        async for response in servicer.ServerReflectionInfo(requests(first), call.context):
            await call.send(response)

    # The library has only the older name. The newer one has the same messages on the wire.
    return reflect, replace(reflect, method=reflect.method.replace(".v1alpha.", ".v1."))
