"""Side bets as messages: those of a table's settings, and the one that a wager is on."""

from collections.abc import Mapping
from functools import lru_cache

from google.protobuf.json_format import MessageToDict

from cutcard import v1 as pb
from cutcard.blackjack.side_bets.bet import SideBet
from cutcard.blackjack.side_bets.built_in import UNNAMED
from cutcard.blackjack.side_bets.notation import read_side_bet, write_side_bet

# These two had kinds of wager before side bets had names, and they keep them.
OWN_KINDS = {"perfect_pairs": pb.WAGER_KIND_PERFECT_PAIRS, "21+3": pb.WAGER_KIND_TWENTY_ONE_PLUS_THREE}
_NAMES = {kind: name for name, kind in OWN_KINDS.items()}


def side_bet_to_proto(bet: SideBet) -> pb.SideBet:
    return pb.SideBet(name=bet.name, **write_side_bet(bet))


def side_bets_of(settings: pb.Settings) -> Mapping[str, SideBet]:
    """By name, in the table's order. Raises SideBetError for one that this version cannot read."""
    bets = [_read(bet.SerializeToString()) for bet in settings.side_bets] or UNNAMED
    return {bet.name: bet for bet in bets}


def side_bet_name(wager: pb.Wager) -> str:
    """Empty for a wager that is not a side bet."""
    return wager.side_bet or _NAMES.get(wager.kind, "")


@lru_cache(maxsize=1024)
def _read(serialized: bytes) -> SideBet:
    written = MessageToDict(pb.SideBet.FromString(serialized), preserving_proto_field_name=True)
    written.pop("limits", None)
    return read_side_bet(written.pop("name", ""), written)
