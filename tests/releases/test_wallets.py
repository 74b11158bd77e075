"""The reference wallets answer a release's calls as its own did.

test_serving.py holds the service's calls to the release's, so neither side of a protocol can drift.
"""

import json

import pytest

from tests.releases.frozen import having
from tests.releases.partners import post
from tests.releases.printed import differences
from tests.releases.running import WALLETS


@pytest.mark.parametrize("release", having("sqlite/hub88.jsonl.xz"), indirect=True)
@pytest.mark.parametrize("protocol", WALLETS)
def test_a_new_wallet_gives_the_same_replies(unpack, protocol):
    site = unpack("sqlite")
    (site.path / WALLETS[protocol][0]).unlink()
    calls = [json.loads(line) for line in (site.path / f"{protocol}.jsonl").read_text().splitlines()]
    calls = [call for call in calls if not call["staged"]]
    with site.wallet(protocol) as url:
        replies = [[*post(url + call["path"], call["headers"], call["body"])] for call in calls]
    assert calls and list(differences([[call["status"], call["reply"]] for call in calls], replies)) == []
