from datetime import time

import pytest

from cutcard.config.operators import GamingDay
from cutcard.config.service import ConfigError
from tests.rig import make_config
from tests.wallet.desk import key_in

LIMITS = {"EUR": {"min_bet": 100, "max_bet": 5000}, "BTC": {"min_bet": 1, "max_bet": 9}}
WALLET = {"url": "http://127.0.0.1:1", "key": "wallet.key"}


def read(directory, north, south=None, **tables):
    key_in(directory)
    operators = {"north": {"gateways": ["web", "app"]} | north, "south": {"gateways": "s"} | (south or {})}
    tables = {"bj1": {"limits": LIMITS}} | tables
    return make_config(directory, operators=operators, tables=tables, currencies={"BTC": 8})


def test_every_key_is_read_in_any_letter_case(tmp_path):
    day = {"starts": "6:00", "timezone": "Europe/Helsinki"}
    written = {"Tables": ["BJ1"], "currencies": "eur", "limits": {"eur": {"MAX_BET": 900}}, "gaming_day": day}
    operators = read(tmp_path, written).operators
    north = operators.of_player("app:1001")
    assert (north.name, north.tables, north.currencies) == ("north", ("bj1",), ("EUR",))
    assert [(each.currency, each.max_bet) for each in north.limits] == [("EUR", 900)]
    assert north.gaming_day == GamingDay(time(6), "Europe/Helsinki")
    assert operators.aliases("app:1001") == ["web:1001", "app:1001"]
    assert operators.of_player("web") is operators.of_gateway("stranger") is None


@pytest.mark.parametrize(
    ("north", "south", "words"),
    [
        ({}, {"gateways": ["app"]}, "south.gateways names app, which is a gateway of north"),
        ({"gateways": ["a b"]}, {}, "cannot be a token's name"),
        ({"limits": {"EUR": {"max_bet": 5001}}}, {}, "max_bet is 5001, outside the 100 to 5000 of table bj1"),
        ({"limits": {"EUR": {"min_bet": 99}}}, {}, "min_bet is 99, outside"),
        ({"limits": {"EUR": {"min_bet": 300, "max_bet": 200}}}, {}, "max_bet is less than min_bet"),
        ({"limits": {"USD": {"min_bet": 300}}}, {}, "'USD', in which its players cannot bet"),
        ({"currencies": ["USD"]}, {}, "none of its tables takes"),
        ({"tables": ["bj9"]}, {}, "no such table"),
        ({"tables": []}, {}, "tables is empty"),
        ({"wallet": WALLET}, {}, "north.wallet cannot carry.*hub88 cannot carry BTC"),
        ({"wallet": WALLET, "currencies": ["EUR"]}, {}, "south.wallet is missing"),
        ({"gaming_day": {"starts": "25:00"}}, {}, "must be a time of day"),
        ({"gaming_day": {"timezone": "../Mars"}}, {}, "must name a time zone"),
        ({"gateway": ["x"]}, {}, "did you mean gateways"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(tmp_path, north, south, words):
    with pytest.raises(ConfigError, match=words):
        read(tmp_path, north, south)


def test_a_table_that_is_pinned_to_engine_1_has_no_operators(tmp_path):
    with pytest.raises(ConfigError, match="old, which is pinned"):
        read(tmp_path, {}, old={"engine": 1})
