"""A typed asyncio client of the API, which retries commands safely and resumes streams by itself."""

from cutcard.client.channel import Tls
from cutcard.client.client import Client
from cutcard.client.failures import Unavailable
from cutcard.refusal import Refused

__all__ = ["Client", "Refused", "Tls", "Unavailable"]
