"""A typed asyncio client of the API, which retries commands safely and resumes streams by itself."""

from cutcard.client.client import Client
from cutcard.client.failures import Refused, Unavailable
from cutcard.client.nodes import Tls

__all__ = ["Client", "Refused", "Tls", "Unavailable"]
