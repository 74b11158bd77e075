import pytest
from click.testing import CliRunner

from cutcard.cli.main import cutcard
from cutcard.config.service import MAX_FILE_BYTES, load_config
from cutcard.errors import CutcardError
from tests.rig import rig

CLEAN = """\
data = "journal"

[defaults]
rules = { preset = "american", decks = 4 }
timers = { betting_ms = 9000 }

[tables.bj1]
title = "Salon Privé"
reader = { protocol = "beetek", port = "/dev/ttyUSB0" }
rules = { soft_17 = "hit" }
timers = { decision_ms = 0 }
assume = ["peek"]

[tables.bj1.limits.GBP]
min_bet = 500
max_bet = 50000

[tables.bj2]
reader = { agent = true }
"""
TABLE = "[tables.bj1]\nreader = { agent = true }\n"


def load(tmp_path, text):
    path = tmp_path / "cutcard.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    config = load_config(path)
    config.check()
    return config


def test_a_table_builds_on_the_defaults(tmp_path):
    config = load(tmp_path, CLEAN)
    first, second = config.tables["bj1"].settings, config.tables["bj2"].settings
    assert (first.rules.decks, first.rules.soft_17, first.rules.surrender) == (4, "hit", "late")
    assert (first.timers.betting_ms, first.timers.decision_ms, second.timers.decision_ms) == (9000, 0, 15_000)
    assert (first.assume_peek, first.assume_end, second.assume_peek) == (True, False, False)
    assert [(limits.currency, limits.min_bet, limits.max_side_bet) for limits in first.limits] == [
        ("GBP", 500, 0)
    ]
    assert [limits.currency for limits in second.limits] == ["EUR"]
    assert (config.data, config.simulated) == (str(tmp_path / "journal"), False)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("tables.bj", "Tables.BJ").replace("GBP", "gbp").replace("min_bet", "MIN_BET"),
        CLEAN.replace('"beetek"', '"BeeTek"').replace('"hit"', '"Hit"').replace('["peek"]', '"Peek"'),
        CLEAN.replace("9000", '"9000"').replace("agent = true", 'agent = "yes"'),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, saved):
    assert load(tmp_path, saved) == load(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "tables must hold 1 to 5,000 tables"),
        ("[tables.bj1", "is not valid TOML"),
        ("data = “journal”", "use straight quotes"),
        ('data =\xa0"journal"', "no-break spaces"),
        ("```toml\n" + TABLE + "```", "remove the lines that start with ```"),
        ('data = "postgresql:///cutcard"\n' + TABLE, "set `signing_key`"),
        ('data = "mysql://db"\n' + TABLE, "data: a journal cannot be kept at a mysql:// URL"),
        ('data = "host=db password=secret"\n' + TABLE, "data: write a database as a URL"),
        ('data = "~no-such-user/journal"\n' + TABLE, "data starts with ~ and no known user"),
        ('signing_key = "~no-such-user/key"\n' + TABLE, "signing_key starts with ~ and no known user"),
        ('"\\u001b[2J" = 1', "\\x1b[2j is not a setting"),
        (b"\x89PNG\0\0\0", "is not a text file"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("#" * (MAX_FILE_BYTES + 1), "larger than the limit"),
        ('lisen = "a:1"\n' + TABLE, "lisen is not a setting: did you mean listen?"),
        ('listen = "50051"\n' + TABLE, "listen: '50051' is not an address"),
        ('listen = "0.0.0.0:50051"\n' + TABLE, "beyond loopback, which needs TLS and tokens"),
        ('http = "[::]:80"\n[security]\ntokens = true\n' + TABLE, "http = [::]:80 is beyond loopback"),
        ('data = "${NO_SUCH_VARIABLE}"\n' + TABLE, "environment variable NO_SUCH_VARIABLE"),
        ('[security]\ncert = "a.pem"\n' + TABLE, "security.cert is for TLS, which needs both cert and key"),
        ('[[tables]]\nid = "bj1"', "tables must be a section"),
        ('[tables."b j"]', "cannot be a table's id"),
        (TABLE + "[tables.BJ1]", "tables.bj1 is given twice"),
        ("[tables.bj1]", "tables.bj1.reader must be"),
        (
            '[tables.bj1]\nreader = {protocol = "ishoe", port = "x"}',
            "use one of angel, barcode, beetek, rfid, ssi",
        ),
        (TABLE + "rules = {decks = 9}", "tables.bj1.rules: decks cannot be '9'"),
        (TABLE + "timers = {betting_ms = -1}", "timers.betting_ms must be a whole number from 0"),
        (TABLE + "burn_cards = true", "burn_cards must be a whole number"),
        (TABLE + 'assume = ["draw"]', "use any of peek, reveal, end"),
        (TABLE + "limits = {min_bet = 5}", "is not a currency's section"),
        (TABLE + "limits.EUR = {min_bet = 5.0, max_bet = 9}", "limits.EUR.min_bet must be a whole number"),
        (TABLE + "limits.EUR = {min_bet = 500, max_bet = 100}", "max_bet must be a whole number from 500"),
        (
            TABLE + "rules = {decks = 1}\ncut_card_after = 300",
            "cut_card_after must be a whole number from 0 to 32",
        ),
        (CLEAN.replace("agent = true", 'protocol = "ssi", port = "/dev/ttyUSB0"'), "the reader of table bj1"),
        (CLEAN.replace('"journal"', '"postgresql:///cutcard"'), "tables.bj1.node is missing"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(CutcardError) as refusal:
        load(tmp_path, text)
    assert cause in str(refusal.value)


def test_the_operator_may_accept_an_open_port_and_is_warned(tmp_path):
    config = load(tmp_path, 'listen = "0.0.0.0:1"\n[security]\ninsecure = true\n' + TABLE)
    assert config.warnings == ["listen = 0.0.0.0:1 is open to the network without both TLS and tokens"]


def test_rules_that_pay_oddly_are_allowed_with_a_warning(tmp_path):
    config = load(tmp_path, TABLE + 'rules = {decks = 1, blackjack_pays = "6:5", even_money = true}')
    assert [warning.startswith("table bj1: ") for warning in config.warnings] == [True, True]


def test_nodes_share_a_file_through_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("POD", "cutcard-1")
    config = load(tmp_path, '[node]\nname = "${POD}"\nadvertise = "${POD}.cutcard:50051"\n' + TABLE)
    assert (config.node.name, config.node.advertise) == ("cutcard-1", "cutcard-1.cutcard:50051")


@pytest.mark.parametrize(("written", "title"), [("", "bj1"), ("Salon 👩\u200d💻", "Salon 👩\u200d💻")])
def test_a_title_is_any_one_line_or_else_the_id(tmp_path, written, title):
    assert load(tmp_path, f'{TABLE}title = "{written}"').tables["bj1"].title == title


def test_a_table_that_no_node_could_ever_run_is_warned_of(tmp_path):
    (warning,) = load(tmp_path, f'node.name = "north"\n{TABLE}node = "nroth"').warnings
    assert "it is for the node nroth, so this one (north) will not run it" in warning


def test_the_check_reads_the_signing_key(tmp_path):
    load(tmp_path, 'signing_key = "cutcard.toml"\n' + TABLE)
    result = CliRunner().invoke(cutcard, ["config", "check", str(tmp_path / "cutcard.toml")])
    assert "is not a signing key" in str(result.exception)


@pytest.mark.parametrize("key", ["listen", "metrics"])
async def test_a_host_that_cannot_be_a_name_is_refused(tmp_path, key):
    with pytest.raises(CutcardError, match=f"not a host's name.*--{key}"):
        async with rig(tmp_path, security={"insecure": True}, **{key: "a..b:0"}):
            pass


async def test_a_temporary_directory_too_deep_for_a_socket_is_named(tmp_path, monkeypatch):
    (deep := tmp_path / ("d" * 120)).mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(deep))
    with pytest.raises(CutcardError, match="set TMPDIR to a short path"):
        async with rig(tmp_path):
            pass


def test_a_readers_own_text_is_taken_as_written(tmp_path):
    reader = (
        r'protocol = "rfid", port = "/dev/x", prefix = "\u001b(B", ignore = "no tag, 0", repeat_ms = 5000'
    )
    table = load(
        tmp_path, f'[tables.a]\nshuffler = "Continuous"\nreader = {{ {reader}, rtscts = true }}'
    ).tables["a"]
    port = table.reader.port
    assert (port.framing.prefix, port.framing.ignore, port.framing.repeat_ms) == (
        "\x1b(B",
        ("no tag, 0",),
        5000,
    )
    assert port.rtscts and table.settings.continuous_shuffler


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('reader = {agent = true, prefix = "x"}', "an agent is given its own as a flag"),
        ('reader = {protocol = "beetek", port = "/dev/x", repeat_ms = 9}', "are for barcode and rfid"),
        (
            'reader = {protocol = "rfid", port = "/dev/x"}\nengine = 1',
            "cannot tell an rfid reader's cards apart",
        ),
        ('reader = {agent = true}\nshuffler = "csm"', 'must be "shoe" or "continuous"'),
        ('reader = {agent = true}\nshuffler = "continuous"\ncut_card_after = 99', "has no cut card"),
    ],
)
def test_a_reader_or_shuffler_that_cannot_work_is_refused(tmp_path, keys, message):
    with pytest.raises(CutcardError, match=message):
        load(tmp_path, f"[tables.a]\n{keys}")
