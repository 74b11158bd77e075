import socket

from cutcard.sim.studio import demo as demo_module
from cutcard.sim.studio.demo import Plan, open_demo

ANY_PORTS = {"listen": "127.0.0.1:0", "metrics": "off", "http": "off"}


async def test_a_usual_port_that_is_busy_gives_way_to_a_free_one(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        monkeypatch.setitem(demo_module._USUAL_ADDRESSES, "listen", address)
        plan = Plan(seed=1, rounds=1, fast=True, addresses={"metrics": "off", "http": "off"})
        async with open_demo(plan, lambda _: None) as demo:
            assert demo.busy == [address]
            assert demo.service.address != address


async def test_a_balance_that_differs_from_the_results_is_found():
    async with open_demo(Plan(seed=1, rounds=1, fast=True, addresses=ANY_PORTS), lambda _: None) as demo:
        demo.tally.net_by_player["simulated-studio:bj1-player-2"] = 5
        assert await demo.play() == {"bj1-player-2": -5}
