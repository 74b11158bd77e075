"""A game whose players have names."""

from cutcard import v1 as pb
from cutcard.api.access.caller import Caller
from cutcard.api.access.views import Viewer
from cutcard.runtime.runner.committed import Committed
from tests.table.game import Game, of

COMMON = {"preset": "unlimited"}
BEHIND = {"preset": "classic"}


def told(events, kind):
    return [getattr(each, kind) for each in of(events, "player_event") if each.HasField(kind)]


def crowd_nets(events):
    return {position.player: position.net for position in told(events, "settled")}


def message(events):
    (refused,) = of(events, "refused")
    return refused.refusal.message


def seen_by(viewer, events):
    return list(viewer.update(Committed("t", 1, 0, "", events, "")).events)


# The dealer, and a gateway that has none of the players.
OUTSIDERS = (Viewer(dealer=True), Viewer.of(Caller("other", pb.ROLE_GATEWAY)))


class Crowd(Game):
    def join(self, player, amount=500, seat=0, **more):
        return self.bet(seat, amount, player=player, **more)

    def behind(self, player, seat=1, amount=500, **skips):
        return self.join(player, amount, seat, behind=skips)

    def begin(self, tokens, *players):
        """The players bet on the common hand, and every stake is confirmed."""
        for player in players:
            self.join(player)
        while self.table.pending_debits():
            self.wallet()
        return self.act("close_betting") + self.play(tokens)

    def answer_for(self, player, debited=True):
        wager = next(debit.id for debit in self.table.pending_debits() if debit.player == player)
        return self.apply(wallet_answer={"wager": wager, "debited": debited, "nothing_taken": not debited})

    def ahead(self, seat, choice):
        fields = {"round": self.table.round_id, "seat": seat, "player": f"p{seat}"}
        return self.send(decide_ahead=fields | {"choice": f"CHOICE_{choice.upper()}"})

    def catch_up(self):
        events = []
        while self.table.has_backlog:
            events += self.apply(carry_on={})
        return events

    def standing(self):
        """The last round to end, with its crowd, as it was settled."""
        result = pb.RoundResult()
        result.CopyFrom(of(self.events, "round_ended")[-1])
        settled = (each for each in of(self.events, "player_event") if each.HasField("settled"))
        result.positions.extend(each.settled for each in settled if each.round == result.round)
        return result

    def _token(self, token):
        name, _, word = token.partition(":")
        if not (word and name[0].isalpha()):
            return super()._token(token)
        if word != "insure":
            return self.decide(word, player=name)
        seat = self.table.positions(name)[0].seat
        fields = {"round": self.table.round_id, "seat": seat, "player": name}
        return self.send(answer_offer=fields | {"offer": pb.OFFER_INSURANCE})
