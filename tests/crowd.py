"""A crowd at a rig's table, whose commands arrive together."""

from cutcard import v1 as pb
from tests.rig import TABLE

COMMON = {"rules": {"preset": "unlimited"}}


def names(count):
    return [f"p{number:04}" for number in range(count)]


def commands(kind, players, **fields):
    """The same command from each, with a request id that sending it again repeats."""
    return [
        pb.Command(**{kind: {"table": TABLE, "request_id": f"{kind}-{player}", "player": player} | fields})
        for player in players
    ]


async def together(r, sent, token=None):
    """Gives the answers, in the order of the commands."""
    messages = [pb.StreamCommandsRequest(commands=sent[n : n + 500]) for n in range(0, len(sent), 500)]
    stream = r.call("StreamCommands", iter(messages), token=token)
    answers = {answer.request_id: answer async for batch in stream for answer in batch.answers}
    return [answers[getattr(command, command.WhichOneof("kind")).request_id] for command in sent]


async def all_bet(r, players, token=None, **fields):
    bets = commands("place_bet", players, round=(await r.state()).round, amount=1000, **fields)
    return await together(r, bets, token)


async def all_decide(r, players, choice, token=None):
    prompt = (await r.due(pb.DUE_KIND_DECISION)).due.prompt
    return await together(r, commands("decide", players, prompt=prompt, choice=choice), token)


def records(r):
    return [pb.Record.FromString(row.record) for row in r.service.node.store.rows(TABLE)]
