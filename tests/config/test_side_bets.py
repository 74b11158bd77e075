"""Side bets in the config file, and tables that would lose money."""

import re
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from cutcard.blackjack.maths.cache import analyse
from cutcard.blackjack.rules.options import make_rules
from cutcard.cli.game.rules import show
from cutcard.cli.service.config import check
from cutcard.config.returns import surely_favours_the_house
from cutcard.config.service import ConfigError, parse_config
from cutcard.table import side_bet_limits, side_bets_of, side_bets_taken

PAGE = (Path(__file__).parents[2] / "docs" / "side-bets.md").read_text(encoding="utf-8")
OWN, CHANGED = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)


def table_of(text):
    values = tomllib.loads(f"[tables.bj1]\nreader = {{ agent = true }}\n{text}")
    return parse_config(values, Path()).tables["bj1"]


def own(*lines, cards="first_two"):
    return f'side_bets.mine = {{ cards = "{cards}", lines = [{", ".join(f"{{ {x} }}" for x in lines)}] }}'


def test_the_pages_example_has_ten_lines_and_the_return_that_it_says(tmp_path):
    assert len(OWN.splitlines()) == 10
    file = tmp_path / "cutcard.toml"
    file.write_text(OWN)
    [percent] = re.findall(r"says that it returns ([\d.]+%)", PAGE)
    assert re.search(rf"bj1 +seeing_red +{percent}", CliRunner().invoke(check, [str(file)]).output)
    shown = CliRunner().invoke(show, ["bj1", "--config", str(file)]).output
    assert re.search(rf"seeing_red +{percent} +red aces pays 50:1", shown)


def test_a_built_in_bet_takes_other_odds_and_limits():
    settings = table_of(CHANGED).settings
    assert [bet.lines[0].pays for bet in settings.side_bets] == ["25:1", "150:1"]
    limits = [side_bet_limits(settings, name, settings.limits[0]) for name in side_bets_of(settings)]
    assert limits == [(100, 10_000), (100, 2_000)]


@pytest.mark.parametrize(
    ("text", "journaled", "taken"),
    [
        ("", "perfect_pairs 21+3", "perfect_pairs 21+3"),
        ("engine = 1", "", "perfect_pairs 21+3"),
        ('engine = 1\nside_bets = ["perfect_pairs", "21+3"]', "", "perfect_pairs 21+3"),
        ('side_bets = "Bust_It, hot_3"', "bust_it hot_3", "bust_it hot_3"),
        ("side_bets = []", "", ""),
        ("side_bets.hot_3.limits.eur.max = 0", "hot_3", ""),
        ("limits.EUR = { min_bet = 1, max_bet = 9 }\nside_bets.hot_3.limits.EUR.max = 5", "hot_3", "hot_3"),
    ],
)
def test_which_bets_a_table_has(text, journaled, taken):
    settings = table_of(text).settings
    assert [bet.name for bet in settings.side_bets] == journaled.split()
    assert [bet.name for bet in side_bets_taken(settings)] == taken.split()


def test_a_line_reads_the_same_however_it_is_spelt():
    plain = own('name = "x", pays = "5:2", ranks = "TK", suit = "h", total = [20]')
    loose = own('Name = " x", PAYS = 2.5, Ranks = [10, "k"], suit = "Hearts", total = "20"')
    assert table_of(plain).settings == table_of(loose).settings


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (own('name = "x", pays = 2, suited = true'), "mine: line 'x': 'suited' is not a condition"),
        (own('name = "x", pays = 2, straight = true', cards="dealer"), "'straight' is not a condition where"),
        (own('name = "x", pays = 2, same_suit = false'), "line 'x': same_suit can only be true"),
        (own('name = "x", pays = 2'), "line 'x': it has no condition"),
        (own("pays = 2, total = 20"), "the name of line 1 must be text"),
        *(
            (own(f'name = "x", pays = {odds}, total = 20'), "line 'x': pays must be odds")
            for odds in ("-1", '"5:0"', "true", "nan", "100_001")
        ),
        (own('name = "x", pays = 2, ranks = "1 2"'), "ranks must give a rank for each card"),
        (own('name = "x", pays = 2, total = []'), "total must be a whole number"),
        (own('name = "x", pays = 2, total = 20', 'name = "X", pays = 3, total = 4'), "two lines are named"),
        (own('name = "x", pays = 2, total = 20', cards="all"), "cards must be one of first_two"),
        (own('name = "x", pays = 2, ranks = "777"'), "mine has a line that can never win, 'x': no deal"),
        (own('name = "x", pays = 2, total = 16', cards="dealer"), "never win, 'x': no deal"),
        (
            own('name = "x", pays = 2, ranks = "KK"', 'name = "y", pays = 3, total = 20'),
            "never win, 'x': whatever meets it also meets a line that pays more",
        ),
        ('side_bets.hot_3.pays = { "7-7-7" = 3 }', "hot_3 has a line that can never win, '7-7-7'"),
        ('side_bets.hot_3.pays = { "777" = 3 }', "it has no line '777': its lines are 7-7-7, suited 21"),
        ('side_bets.hot_3.pays = { "19" = 2 }', "side_bets.hot_3 returns 10"),
        ("side_bets.hot_3.limits.USD.max = 5", "limits.usd is not a setting"),
        ("side_bets.hot_3.limits.EUR = { min = 6, max = 5 }", "min must be a whole number from 1 to 5"),
        ('side_bets = ["hot3"]', "is not a built-in side bet: those are perfect_pairs"),
        ("side_bets = 3", "side_bets must be a list"),
        ('side_bets = ["hot_3"]\nengine = 1', "has no side_bets"),
        ('rules = "unlimited"\nengine = 1', "has no charlie"),
        ('rules = { preset = "classic", free_double = true }', "tables.bj1.rules returns 103."),
    ],
)
def test_a_bad_table_is_refused_with_the_bet_and_the_line(text, says):
    with pytest.raises(ConfigError, match=re.escape(says)):
        table_of(text)


def test_a_table_may_favour_the_player_if_it_says_so():
    assert table_of('allow_player_edge = true\nside_bets.hot_3.pays = { "19" = 2 }').warnings == ()


def test_a_game_of_the_released_options_that_favours_the_player_only_draws_a_warning():
    table = table_of('rules = { preset = "american", decks = 1 }')
    assert any("the game returns 100.16%" in warning for warning in table.warnings)


def test_the_most_generous_game_that_is_not_solved_at_the_start_favours_the_house():
    choices = {"resplit_aces": True, "charlie": 6, "hole_card": "none", "dealer_blackjack_takes": "original"}
    rules = make_rules({"preset": "american"} | choices)
    assert surely_favours_the_house(rules)
    assert analyse(rules).house_edge_percent > 0.05
