"""Checks a command's form, and stamps it with who its caller really is, before a table sees it."""

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from cutcard import v1 as pb
from cutcard.api.access.caller import Caller
from cutcard.phrases import phrase
from cutcard.refusal import Refused, bad_request
from cutcard.text import is_one_line

MAX_ID_LENGTH = 64
# A supervisor or a local caller names a player in full, with the gateway's name before it.
MAX_REFERENCE_LENGTH = 105
_MAX_LENGTHS = {"reason": 500, "round": 100, "wager": 120, "transfer": 160, "currency": 8, "card": 8}
_MAX_READS_IN_A_RULING = 1_000
_MAX_SIDE_STAKES = 32
_OWN_FIELDS = {"perfect_pairs": "perfect_pairs", "21+3": "twenty_one_plus_three"}
_NEEDS_A_PLAYER = ("take_seat", "leave_seat", "ready", "decide_ahead", "tip")


def check_text(name: str, value: str, max_length: int, *, required: bool = False) -> None:
    if required and not value.strip():
        raise bad_request(f"{name} is missing")
    if len(value) > max_length:
        raise bad_request(
            phrase("text-too-long", field=phrase("field", name=name), length=len(value), most=max_length)
        )
    if not is_one_line(value):
        raise bad_request(phrase("text-not-one-line", field=phrase("field", name=name)))


def admit(caller: Caller, command: pb.Command) -> pb.Command:
    """The command as it goes into the journal. The one given is left as it came."""
    admitted = pb.Command()
    admitted.CopyFrom(command)
    # What this version does not know would be stored unchecked, and read by a later one.
    admitted.DiscardUnknownFields()
    kind = admitted.WhichOneof("kind") or ""
    request = getattr(admitted, kind)
    _check_fields(request)
    if not request.request_id:
        raise bad_request("request_id is missing: choose one for each command, and use it again for a retry")
    admitted.dealer_token = caller.name if caller.role == pb.ROLE_DEALER else ""
    if kind == "place_bet" and request.side_bets:
        _admit_side_stakes(request)
    if kind == "sign_in":
        request.dealer = _acting(caller, "dealer", request.dealer)
    elif kind == "rule":
        _admit_ruling(caller, request.ruling)
    elif hasattr(request, "player"):
        by_dealer = kind not in _NEEDS_A_PLAYER and _by_dealer(caller, request.by_dealer)
        if by_dealer:
            request.by_dealer = True
        if request.player:
            request.player = caller.prefix + request.player
        elif not by_dealer:
            raise bad_request("player is missing: give your own reference for the player")
    return admitted


def _admit_side_stakes(request: pb.PlaceBetRequest) -> None:
    """The two that have fields of their own go into those, which every engine reads."""
    if (given := len(request.side_bets)) > _MAX_SIDE_STAKES:
        raise bad_request(f"side_bets has {given} stakes, and the limit is {_MAX_SIDE_STAKES}")
    others = []
    for stake in request.side_bets:
        check_text("a side bet's name", stake.name, MAX_ID_LENGTH, required=True)
        field = _OWN_FIELDS.get(stake.name.strip().lower())
        if field and not getattr(request, field):
            setattr(request, field, stake.amount)
        elif stake.amount:
            others.append(pb.SideStake(name=stake.name, amount=stake.amount))
    del request.side_bets[:]
    request.side_bets.extend(others)


def _by_dealer(caller: Caller, claimed: bool) -> bool:
    if claimed and caller.role == pb.ROLE_GATEWAY:
        raise Refused(pb.REASON_FORBIDDEN, "only a dealer may set by_dealer")
    return claimed or caller.role == pb.ROLE_DEALER


def _acting(caller: Caller, field: str, claimed: str) -> str:
    if caller.role != pb.ROLE_LOCAL:
        return caller.name
    if not claimed.strip():
        raise bad_request(f"{field} is missing: with no token, say who you are")
    return claimed.strip()


def _admit_ruling(caller: Caller, ruling: pb.Ruling) -> None:
    if ruling.WhichOneof("kind") is None:
        raise bad_request("the ruling is missing: set one of its kinds, such as resume or void_round")
    if len(ruling.resume.reads) > _MAX_READS_IN_A_RULING:
        raise bad_request(f"a ruling names at most {_MAX_READS_IN_A_RULING} reads")
    ruling.supervisor = _acting(caller, "ruling.supervisor", ruling.supervisor)


def _check_fields(message: Message) -> None:
    for field, value in message.ListFields():
        if field.type == FieldDescriptor.TYPE_STRING:
            if len(value) > 8 or not value.isprintable():
                in_full = field.name == "player" and field.full_name.startswith("cutcard.v1.Ruling.")
                most = MAX_REFERENCE_LENGTH if in_full else _MAX_LENGTHS.get(field.name, MAX_ID_LENGTH)
                check_text(field.name, value, most)
        elif isinstance(value, Message):
            _check_fields(value)
