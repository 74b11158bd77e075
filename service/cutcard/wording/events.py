"""Tells an event in the words of a screen. It sees no input, so it can tell no secret card."""

import time
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

from cutcard import v1 as pb
from cutcard.blackjack.rules.cards import face
from cutcard.phrases import Fixed, Money, Phrase, clauses, either, led_by, listed, phrase, verbatim
from cutcard.phrases.encoding import FIELD_SUFFIX, decode
from cutcard.phrases.names import transfer_named, wager_named
from cutcard.wording.parked import why_parked
from cutcard.wording.sentences import sentence
from cutcard.wording.settings import settings_changed


def told(event: pb.Event) -> Phrase | None:
    """None for an event that is not worth telling."""
    kind = event.WhichOneof("kind") or ""
    return _TELLERS[kind](getattr(event, kind)) if kind in _TELLERS else None


def in_words(event: pb.Event) -> str:
    """In English, for the command line."""
    words = told(event)
    return sentence(words) if words else ""


def word(enum: Any, value: int) -> str:
    """An enum's value without its prefix: `double` for CHOICE_DOUBLE."""
    prefix = enum.Name(0).removesuffix("UNSPECIFIED")
    return str(enum.Name(value)).removeprefix(prefix).lower() if value in enum.values() else str(value)


# Parts


def _sentences(first: Phrase, *rest: Phrase | None) -> Phrase:
    """They nest by halves, since a ruling may have many, and a message's depth is limited."""
    said = [first, *filter(None, rest)]
    half = len(said) // 2
    return led_by(_sentences(*said[:half]), _sentences(*said[half:])) if half else first


def _said(message: Any, field: str = "text") -> Phrase | None:
    """The first release stored sentences with no phrase."""
    if message.HasField(field + FIELD_SUFFIX):
        return decode(getattr(message, field + FIELD_SUFFIX))
    return verbatim(text) if (text := getattr(message, field)) else None


def _with(what: Phrase, detail: Phrase | None) -> Phrase:
    return phrase("with-detail", what=what, detail=detail) if detail else what


def _card(card: str) -> str | Phrase:
    return face(card) if card else phrase("hole-card")


def _total(points: int, *, soft: bool) -> Phrase:
    return phrase("total-soft" if soft else "total", points=points)


def _hand(hand: pb.Hand) -> Phrase:
    if not hand.cards:
        return phrase("no-cards")
    marks = (
        (not hand.blackjack, _total(hand.total, soft=hand.soft)),
        (hand.blackjack, phrase("hand-blackjack")),
        (hand.bust, phrase("hand-bust")),
        (hand.charlie, phrase("hand-charlie")),
        (hand.free_stake, phrase("hand-free-stake")),
    )
    total = listed(*(words for is_set, words in marks if is_set))
    shown = phrase("cards", cards=" ".join(map(face, hand.cards)), total=total)
    return phrase("with-hole-card", hand=shown) if hand.face_down else shown


def _hands(hands: Iterable[pb.Hand]) -> Phrase:
    first, *rest = [*map(_hand, hands)] or [phrase("no-cards")]
    return reduce(lambda a, b: phrase("split-hands", first=a, second=b), rest, first)


def _who(seat: int, hand: int = 1) -> Phrase:
    return phrase("who-seat", seat=seat, hand=max(hand, 1)) if seat else phrase("who-dealer")


def _choice(choice: int) -> Phrase:
    return Phrase(f"choice-{word(pb.Choice, choice)}")


def _offer(offer: int) -> Phrase:
    return Phrase(f"offer-{word(pb.Offer, offer)}")


def _status(status: int) -> Phrase:
    return Phrase(f"status-{word(pb.TableStatus, status)}")


def _assumed(assumed: bool) -> Phrase | None:
    return phrase("step-assumed") if assumed else None


def _by_dealer(by_dealer: bool) -> Phrase | None:
    return phrase("step-by-dealer") if by_dealer else None


# The game


def _due(due: pb.Due) -> Phrase | None:
    if due.kind == pb.DUE_KIND_DECISION and due.paths:
        return phrase("step-all-asked")
    if due.kind == pb.DUE_KIND_DECISION:
        total, choices = _total(due.total, soft=due.soft), listed(*map(_choice, due.choices))
        return phrase("step-asked", who=_who(due.seat, due.hand), total=total, choices=choices)
    if due.kind != pb.DUE_KIND_OFFERS:
        return None
    offers = (
        phrase("step-about-seat", seat=each.seat, what=either(*map(_offer, each.offers)))
        for each in due.offers or due.crowd_offers
    )
    return phrase("step-offered", offers=clauses(*offers))


def _dealt(dealt: pb.CardDealt) -> Phrase:
    who, card = _who(dealt.seat, dealt.hand), _card(dealt.card)
    if dealt.HasField("common"):
        gets = phrase("step-common-card", card=card)
    elif not dealt.card:
        gets = phrase("step-hole-card")
    elif len(dealt.after.cards) > 1:
        gets = phrase("step-gets-and-has", who=who, card=card, hand=_hand(dealt.after))
    else:
        gets = phrase("step-gets", who=who, card=card)
    return _sentences(gets, phrase("step-keyed") if dealt.keyed else None)


def _set_aside(aside: pb.CardSetAside) -> Phrase:
    fate, cause = word(pb.Fate, aside.fate), phrase("cause", code=aside.cause)
    return phrase("step-set-aside", fate=fate, cause=cause)


def _stake(wager: pb.Wager, player: str) -> Phrase:
    stake = wager_named(wager)
    stake = phrase("stake-behind", stake=stake) if wager.behind else stake
    return phrase("stake-by", stake=stake, player=player) if player else stake


def _state(wager: pb.Wager) -> Phrase:
    reason = None if _wallets_answer(wager) else _said(wager, "reason")
    return _with(phrase("wager-state", state=word(pb.WagerState, wager.state)), reason)


def _wallets_answer(wager: pb.Wager) -> Phrase | None:
    """The reason of a stake that the wallet turned down is the wallet's own code."""
    reason = _said(wager, "reason")
    code = str(reason.arguments[0][1]) if reason and reason.code == "verbatim" else ""
    return why_parked(code) if code.isupper() and code.isidentifier() else None


def _wager(wager: pb.Wager, player: str = "") -> Phrase:
    stake = _stake(wager, wager.player or player)
    placed = phrase("step-wager", seat=wager.seat, stake=stake, state=_state(wager))
    return _sentences(placed, _wallets_answer(wager), _by_dealer(wager.by_dealer))


def _chooses(who: Phrase, choice: int, *, timed_out: bool) -> Phrase:
    does = phrase("does", choice=word(pb.Choice, choice))
    return phrase("step-timed-out" if timed_out else "step-decided", who=who, does=does)


def _decided(decided: pb.Decided) -> Phrase:
    chooses = _chooses(_who(decided.seat, decided.hand), decided.choice, timed_out=decided.timed_out)
    return _sentences(chooses, _by_dealer(decided.by_dealer))


def _answers(who: Phrase, offer: int) -> Phrase:
    return phrase("step-answered", who=who, offer=word(pb.Offer, offer))


def _taken_back(taken: pb.TakenBack) -> Phrase:
    if taken.cut_card:
        return phrase("step-cut-card-taken-back")
    return phrase("step-answer-taken-back", seat=taken.seat, offer=_offer(taken.offer))


def _ended(result: pb.RoundResult) -> Phrase:
    if result.void:
        return phrase("step-void")
    return _sentences(phrase("step-ended", hand=_hand(result.dealer_hand)), _assumed("end" in result.assumed))


def _seat(change: pb.SeatChanged) -> Phrase:
    state = ("ready" if change.ready else "taken") if change.taken else "freed"
    what = _with(
        phrase("seat-is", seat=change.seat, state=state), verbatim(change.player) if change.player else None
    )
    if change.cause:
        return phrase("step-seat-because", what=what, cause=phrase("seat-cause", code=change.cause))
    return phrase("step-seat", what=what)


def _refused(refused: pb.Refused) -> Phrase:
    command = phrase("command", code=refused.command)
    what = phrase("command-by", command=command, player=refused.player) if refused.player else command
    return phrase("step-refused", what=_with(what, _said(refused.refusal, "message")))


# The crowd


def _player_event(event: pb.PlayerEvent) -> Phrase | None:
    who = phrase("who-player", player=event.player)
    match event.WhichOneof("kind"):
        case "chosen":
            return _chosen(who, event.chosen)
        case "settled":
            net = Money.of(event.settled.net, event.settled)
            return phrase("step-position-settled", who=who, hands=_hands(event.settled.hands), net=net)
        case "amended":
            before, after = event.amended.before, event.amended.after
            was, now = Money.of(before.net, before), Money.of(after.net, after)
            return phrase("step-position-amended", who=who, now=now, was=was)
        case "tip":
            tip = event.tip.wager
            amount = Money.of(tip.amount, tip)
            tipped = phrase("step-tip", who=who, dealer=event.tip.dealer, amount=amount, state=_state(tip))
            return _sentences(tipped, _wallets_answer(tip))
    return _wager(event.wager, event.player)


def _chosen(who: Phrase, chosen: pb.Chosen) -> Phrase:
    if chosen.offer:
        return _answers(who, chosen.offer)
    if not chosen.choice:
        return phrase("step-ahead-dropped", seat=chosen.seat)
    if chosen.ahead:
        return phrase("step-ahead", who=who, choice=_choice(chosen.choice))
    return _chooses(who, chosen.choice, timed_out=chosen.timed_out)


def _paths(common: pb.CommonHand) -> Phrase:
    paths = (phrase("step-path", hands=_hands(path.hands), players=path.players) for path in common.paths)
    return phrase("step-paths", paths=clauses(*paths))


# The pit


def _irregularity(irregularity: pb.Irregularity) -> Phrase:
    dealer = irregularity.dealer
    lead = phrase("step-irregularity-by", dealer=dealer) if dealer else phrase("step-irregularity")
    return _sentences(lead, _said(irregularity))


def _ruling(lead: Phrase, effect: pb.RulingEffect) -> Phrase:
    return _sentences(
        lead, *(map(decode, effect.lines_phrase) if effect.lines_phrase else map(verbatim, effect.lines))
    )


def _kind(ruling: pb.Ruling) -> Phrase:
    return phrase("ruling", code=ruling.WhichOneof("kind") or "")


def _made(made: pb.RulingMade) -> Phrase:
    ruling = made.ruling
    lead = phrase("step-rules", supervisor=ruling.supervisor, ruling=_kind(ruling), reason=ruling.reason)
    approved = phrase("step-approved-by", supervisor=made.approved_by) if made.approved_by else None
    return _ruling(_sentences(lead, approved), made.effect)


def _proposed(proposal: pb.Proposal) -> Phrase:
    ruling = proposal.ruling
    lead = phrase("step-proposes", supervisor=ruling.supervisor, ruling=_kind(ruling), reason=ruling.reason)
    return _ruling(lead, proposal.effect)


def _proposal_closed(closed: pb.ProposalClosed) -> Phrase:
    answers = phrase("step-answers-proposal", supervisor=closed.supervisor, reason=closed.reason)
    return _sentences(answers if closed.supervisor else phrase("step-proposal-ends"), _said(closed))


def _mended(mended: pb.RoundMended) -> Phrase:
    seats = [
        phrase(
            "step-about-seat", seat=seat.seat, what=phrase("pays-void") if seat.void else _hands(seat.hands)
        )
        for seat in mended.seats
    ]
    if mended.common.cards:
        seats = [phrase("step-common-cards", cards=" ".join(map(face, mended.common.cards)))]
    return phrase("step-mended", dealer=_hand(mended.dealer_hand), seats=clauses(*seats))


def _amended(amended: pb.RoundAmended) -> Phrase:
    changes = [
        phrase("step-nets", seat=new.seat, now=Money.of(new.net, new), was=Money.of(old.net, old))
        for old, new in zip(amended.before.seats, amended.after.seats, strict=False)
        if old != new
    ]
    what = phrase("round-is-amended", round=amended.after.round)
    return phrase("step-amended", what=_with(what, clauses(*changes) if changes else None))


# The table and its wallet


def _status_changed(change: pb.StatusChanged) -> Phrase:
    if change.next_status in (pb.TABLE_STATUS_UNSPECIFIED, change.status):
        return phrase("effect-status", status=_status(change.status))
    return phrase("step-status-later", status=_status(change.status), later=_status(change.next_status))


def _dealer_changed(change: pb.DealerChanged) -> Phrase:
    if change.dealer:
        return phrase("step-dealer-in", dealer=change.dealer)
    return phrase("step-dealer-out", dealer=change.previous)


def _started(started: pb.TableStarted) -> Phrase:
    on_node = phrase("step-started-on", version=started.version, node=started.node)
    restored = phrase("step-restored", lineage=started.lineage) if started.restored else None
    software = phrase("step-software", code=started.code, config=started.config) if started.code else None
    first = on_node if started.node else phrase("step-started", version=started.version)
    return _sentences(first, restored, software)


def _jumped(jump: pb.ClockJumped) -> Phrase:
    return phrase(
        "step-clock-jumped", time=time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime(jump.from_ms // 1000))
    )


def _outcome(outcome: pb.TransferOutcome) -> Phrase | None:
    if outcome.state == pb.TRANSFER_STATE_PARKED:
        # The event `transfer_parked` has just said so.
        return None
    transfer, state = outcome.transfer, phrase("transfer-state", state=word(pb.TransferState, outcome.state))
    short = phrase("step-short", amount=Money.of(outcome.shortfall, transfer)) if outcome.shortfall else None
    return _sentences(phrase("step-transfer-now", state=state, transfer=transfer_named(transfer)), short)


_TELLERS: dict[str, Callable[[Any], Phrase | None]] = {
    "due": _due,
    "card_dealt": _dealt,
    "wager": _wager,
    "decided": _decided,
    "round_opened": lambda e: phrase("step-opened", round=e.round, dealer=e.dealer, shoe=e.shoe),
    "betting_closed": lambda e: phrase("step-betting-closed", count=len(e.seats), seats=listed(*e.seats)),
    "offer_answered": lambda e: _answers(_who(e.seat), e.offer),
    "offers_closed": lambda e: phrase("step-offers-closed"),
    "peeked": lambda e: _sentences(
        phrase("step-peeked-blackjack" if e.blackjack else "step-peeked"), _assumed(e.assumed)
    ),
    "revealed": lambda e: _sentences(
        phrase("step-revealed", card=_card(e.card), hand=_hand(e.after)), _assumed(e.assumed)
    ),
    "round_ended": _ended,
    "transfer": lambda e: phrase("step-transfer", transfer=transfer_named(e)),
    "seat_changed": _seat,
    "card_set_aside": _set_aside,
    "refused": _refused,
    "round_withdrawn": lambda e: phrase("step-withdrawn", round=e.round),
    "irregularity": _irregularity,
    "overdue": lambda e: phrase(
        "step-overdue", seconds=Fixed(e.waited_ms // 100, 1), due=word(pb.DueKind, e.due)
    ),
    "halted": lambda e: _sentences(phrase("step-halted"), _said(e)),
    "halt_extended": lambda e: _sentences(phrase("step-halt-extended"), *map(_said, e.causes)),
    "proposal_closed": _proposal_closed,
    "resumed": lambda e: phrase("effect-halt-ends"),
    "ruling_made": _made,
    "ruling_proposed": _proposed,
    "round_mended": _mended,
    "round_amended": _amended,
    "dealer_changed": _dealer_changed,
    "shoe_loaded": lambda e: phrase(
        "step-shuffler-loaded" if e.continuous else "step-shoe-loaded", shoe=e.shoe, decks=e.decks
    ),
    "shoe_retired": lambda e: phrase(
        "step-shoe-retired", shoe=e.shoe, dealt=e.dealt, burned=e.burned, left=e.left
    ),
    "cut_card_reached": lambda e: phrase("step-cut-card", source=e.source),
    "settings_changed": settings_changed,
    "status_changed": _status_changed,
    "table_started": _started,
    "config_reloaded": lambda e: phrase("step-config-reloaded", config=e.config),
    "clock_jumped": _jumped,
    "reader_noted": lambda e: phrase(
        "step-reader", what=_with(phrase("reader-note", code=e.kind), _said(e, "detail"))
    ),
    "transfer_parked": lambda e: led_by(
        phrase("step-parked", transfer=transfer_named(e.transfer)), why_parked(e.cause)
    ),
    "transfer_outcome": _outcome,
    "player_event": _player_event,
    "paths_changed": _paths,
    "round_decided": lambda e: phrase("step-round-decided"),
    "taken_back": _taken_back,
}
