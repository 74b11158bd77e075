import json
import signal
from contextlib import chdir

import pytest
from click.testing import CliRunner

from cutcard.cli.wallet.group import command
from cutcard.wallet.conformance.rules import rules_of
from cutcard.wallet.protocols.registry import lookup
from cutcard.wallet.statements.reading import Layout, read_statement
from tests.cli.in_process import run_here
from tests.wallet.desk import PATIENT_MS, key_in
from tests.wallet.process import WalletProcess

RULES = rules_of(lookup("hub88"))


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)))


def test_a_key_is_made_or_the_cause_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "wallet.key.pub: give it to the operator" in run("key").output
    assert "cannot write the key nowhere/my.key" in str(run("key", "nowhere/my.key").exception)


def test_a_wallet_a_check_and_a_statement_need_no_set_up(tmp_path, monkeypatch):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    with WalletProcess(tmp_path, "--signature-header", "X-Mine") as wallet:
        check = ["check", wallet.url, "--timeout-ms", PATIENT_MS, "--signature-header", "X-Mine"]
        monkeypatch.chdir(elsewhere)
        keyless = run(*check)
        assert "throwaway key" in keyless.stderr and "with --key" in str(keyless.exception)
        assert not list(elsewhere.iterdir())
        monkeypatch.chdir(tmp_path)
        assert "RS_ERROR_INVALID_SIGNATURE" in str(run(*check[:-2]).exception)
        passed = run(*check, "--currency", "jpy")
        assert passed.exit_code == 0
        assert f"{len(RULES) - 1} passed, 0 failed, 1 skipped. The balance is as it was." in passed.output
        failed = run(*check, "--expired-token", "still good", "--json")
        report = json.loads(failed.output)
        assert (failed.exit_code, report["ok"], report["balance_change"]) == (1, False, 0)
        assert "not RS_ERROR_TOKEN_EXPIRED" in report["rules"][-1]["detail"]
        (statement := tmp_path / "statement.csv").write_text(run("statement").output)
        amounts = [line.amount for line in read_statement(statement, Layout())]
        assert len(amounts) > 50 and sum(amounts) == 0
        assert wallet.stop(signal.SIGTERM) == 0


@pytest.mark.parametrize("option", ["--error-rate=nan", "--lose-rate=5", "--delay-ms=-1"])
def test_a_switch_out_of_range_is_refused(tmp_path, option):
    result = run(
        "serve", "--key", key_in(tmp_path), "--data", tmp_path / "w.db", "--listen", "127.0.0.1:0", option
    )
    assert result.exit_code == 2 and option.partition("=")[0] in result.output


def test_a_missing_file_is_one_line_and_is_not_made(tmp_path):
    with chdir(tmp_path):
        result = run_here("wallet", "statement")
    assert (result.returncode, result.stderr.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])
    assert "wallet.db" in result.stderr


@pytest.mark.parametrize("name", command.commands)
def test_the_help_shows_no_empty_default(name):
    shown = " ".join(run(name, "--help").output.split())
    assert "Usage:" in shown and '[default: ""]' not in shown
