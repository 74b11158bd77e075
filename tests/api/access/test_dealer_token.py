"""With tokens on, a table is run by the dealer who has taken it."""

from cutcard import v1 as pb
from tests.rig import reason_of, refused, rig


async def test_another_dealers_token_is_refused_until_it_has_the_table(tmp_path):
    async with rig(tmp_path, security={"tokens": True}) as r:
        r.token = r.service.issue("dee", pb.ROLE_DEALER)
        dan = r.service.issue("dan", pb.ROLE_DEALER)
        await r.open_table()
        error = await refused(r.act("peek", token=dan))
        assert (reason_of(error), "dee has this table" in error.details()) == ("FORBIDDEN", True)
        await r.call("SignIn", token=dan)
        assert (await r.act("peek", token=dan)).events[0].irregularity.dealer == "dan"
        assert reason_of(await refused(r.call("SignOut"))) == "FORBIDDEN"
