import json
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from cutcard.cli.wallet import command
from cutcard.wallet.conformance import RULES
from cutcard.wallet.statement import Layout, read_statement
from tests.wallet.desk import PATIENT_MS, key_in
from tests.wallet.process import WalletProcess


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)))


def test_a_key_a_wallet_a_check_and_a_statement(tmp_path):
    key, data = tmp_path / "wallet.key", tmp_path / "wallet.db"
    assert "give it to the operator" in run("key", key).output
    with WalletProcess(tmp_path / "wallet.key.pub", data, "--signature-header", "X-Mine") as wallet:
        check = [
            "check",
            wallet.url,
            "--key",
            key,
            "--user",
            "ann",
            "--token",
            "t",
            "--timeout-ms",
            PATIENT_MS,
        ]
        assert "RS_ERROR_INVALID_SIGNATURE" in str(run(*check).exception)
        check += ["--signature-header", "X-Mine"]
        passed = run(*check, "--currency", "jpy")
        assert passed.exit_code == 0
        assert f"{len(RULES) - 1} passed, 0 failed, 1 skipped. The balance is as it was." in passed.output
        failed = run(*check, "--expired-token", "still good", "--json")
        report = json.loads(failed.output)
        assert (failed.exit_code, report["ok"], report["balance_change"]) == (1, False, 0)
        assert "not RS_ERROR_TOKEN_EXPIRED" in report["rules"][-1]["detail"]
        (statement := tmp_path / "statement.csv").write_text(run("statement", "--data", data).output)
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
    arguments = [sys.executable, "-m", "cutcard", "wallet", "statement"]
    result = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])
    assert "wallet.db" in result.stderr
