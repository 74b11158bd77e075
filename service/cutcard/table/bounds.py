"""The seats that there are, the largest stake and crowd, and the longest name."""

from cutcard import v1 as pb
from cutcard.phrases import phrase
from cutcard.refusal import Refused

SEATS = range(1, 8)
MAX_STAKE = 10**11
# What `Settings.max_players` may be, and is if unset.
MAX_PLAYERS, DEFAULT_PLAYERS = 50_000, 20_000
# The most players whose stakes or payouts one record holds. Replay depends on it.
PAGE = 250
# Room for a gateway's name in front of its own reference.
MAX_NAME = 160


def require_seat(number: int) -> None:
    if number not in SEATS:
        raise Refused(pb.REASON_UNKNOWN_SEAT, phrase("no-such-seat", seat=number, last=SEATS[-1]))


def require_name(name: str, field: str) -> None:
    if not name.strip() or len(name) > MAX_NAME or not name.isprintable():
        raise Refused(pb.REASON_BAD_REQUEST, phrase("bad-name", field=field, most=MAX_NAME))
