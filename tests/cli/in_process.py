"""Runs `cutcard` in the test's own process, where a new one would prove nothing more and cost a second."""

import sys
from subprocess import CompletedProcess
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from cutcard.cli.main import main


def run_here(*arguments, stdin=""):
    """As `subprocess.run` would give it. What would be a traceback there is raised here."""
    argv = ["cutcard", *map(str, arguments)]
    with patch.object(sys, "argv", argv), CliRunner().isolation(stdin) as (stdout, stderr, _):
        with pytest.raises(SystemExit) as ended:
            main()
        sys.stdout.flush()
        sys.stderr.flush()
        return CompletedProcess(
            argv, ended.value.code or 0, *(s.getvalue().decode() for s in (stdout, stderr))
        )
