import json
from contextlib import chdir

from tests.cli.in_process import run_here

TABLE = '[tables.bj1]\nreader.agent = true\nrules = { preset = "european", decks = 1 }\n'


def check(tmp_path, text, *flags):
    (tmp_path / "cutcard.toml").write_text(text)
    with chdir(tmp_path):
        return run_here("config", "check", "cutcard.toml", *flags)


def test_a_good_file_is_shown_with_its_defaults_and_without_its_password(tmp_path):
    run = check(
        tmp_path, 'data = "postgresql://cutcard:a-secret@db/cutcard"\nsigning_key = "k"\n' + TABLE, "--json"
    )
    shown = json.loads(run.stdout)
    assert (shown["tables"]["bj1"]["rules"]["hole_card"], len(shown["warnings"])) == ("none", 1)
    assert "a-secret" not in run.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["cutcard.toml"]


def test_it_shows_whether_the_journal_is_sealed_and_archived(tmp_path):
    def shown(text):
        return {" ".join(line.split()) for line in check(tmp_path, text + TABLE).stdout.splitlines()}

    assert {"sealing off", "witnesses none", "archive off"} <= shown("")
    on = shown('sealing_key = "k"\narchive.to = "old"\n')
    assert {"sealing on", f"archive {tmp_path / 'old'}, after 90 days"} <= on


def test_a_bad_file_gets_one_line_and_status_2(tmp_path):
    run = check(tmp_path, TABLE + "burn_card = 1\n")
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert "cutcard.toml: tables.bj1.burn_card is not a setting: did you mean burn_cards?" in run.stderr


def test_the_operators_are_shown_with_their_wallets(tmp_path):
    (tmp_path / "south.secret").write_text("s" * 40)
    text = f"""{TABLE}
        [operators.South]
        gateways = ["web", "app"]
        limits.EUR = {{ max_bet = 2000 }}
        gaming_day = {{ starts = "06:00", timezone = "Europe/Helsinki" }}
        wallet = {{ protocol = "betwin", url = "https://wallet.example", secret_file = "south.secret" }}
    """
    lines = [" ".join(line.split()) for line in check(tmp_path, text).stdout.splitlines()]
    assert {"wallet on", "south web, app all all EUR any to 2000 06:00 Europe/Helsinki betwin"} <= set(lines)
    assert json.loads(check(tmp_path, text, "--json").stdout)["operators"]["south"]["wallet"] == "betwin"


def test_a_pasted_title_loses_its_no_break_space_and_an_invisible_character_is_named(tmp_path):
    def titled(title):
        return check(tmp_path, f'{TABLE}side_bets.hot_3.title = "{title}"', "--json")

    assert '"Hot Three"' in titled("Hot\\u00a0Three").stdout
    assert "U+202E" in titled("Hot\\u202eThree").stderr
