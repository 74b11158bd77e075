"""`cutcard wallet serve` as a real process."""

import signal
import subprocess
import sys


class WalletProcess:
    """It keeps its port when it is started again."""

    def __init__(self, directory, *options):
        self.url = "http://127.0.0.1:0"
        self._directory = directory
        self._options = options

    def start(self, *options):
        listen = f"--listen={self.url.removeprefix('http://')}"
        arguments = [sys.executable, "-m", "cutcard", "wallet", "serve", listen, *self._options, *options]
        self._process = subprocess.Popen(arguments, cwd=self._directory, stdout=subprocess.PIPE, text=True)
        with self._process.stdout as out:
            line = out.readline()
        assert line.startswith("the reference wallet is at http://")
        self.url = line.split()[-1]

    def stop(self, number=signal.SIGKILL):
        self._process.send_signal(number)
        return self._process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
