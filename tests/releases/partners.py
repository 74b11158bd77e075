"""What a service calls over HTTP: a relay that hears all that goes to a wallet, and a stand-in witness."""

import json
import threading
import time
import urllib.error
import urllib.request
from base64 import b64encode
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey


@contextmanager
def listening(answer):
    """Gives a URL. `answer(path, headers, body)` gives each POST there its status and body, in turn."""
    turn = threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            with turn:
                status, reply = answer(self.path, self.headers, body)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(reply.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket.listen(256)
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def post(url, headers, body):
    try:
        response = urllib.request.urlopen(urllib.request.Request(url, body.encode(), headers), timeout=60)
    except urllib.error.HTTPError as refusal:
        response = refusal
    with response:
        return response.status, json.load(response)


class Relay:
    """`refuse(path, fields)` may give a status and a reply, and the wallet then never sees the call."""

    def __init__(self, wallet):
        self._wallet = wallet
        self.refuse = lambda path, fields: None
        self.heard = []

    def __call__(self, path, headers, body):
        own = {name.lower(): value for name, value in headers.items()}
        own = {name: value for name, value in own.items() if name.startswith(("x-", "content-type"))}
        refusal = self.refuse(path, json.loads(body))
        status, reply = refusal or post(self._wallet + path, own, body)
        answer = {"status": status, "reply": reply, "staged": bool(refusal)}
        self.heard.append({"path": path, "headers": own, "body": body, **answer})
        return status, json.dumps(reply)


class Witness:
    """Cosigns as C2SP `tlog-cosignature` says, and checks nothing."""

    NAME = "witness.example.org/w1"

    def __init__(self, key_file):
        self._private = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(key_file.read_text()))
        typed = b"\x04" + self._private.public_key().public_bytes_raw()
        self._id = sha256(f"{self.NAME}\n".encode() + typed).digest()[:4]
        self.key = f"{self.NAME}+{self._id.hex()}+{b64encode(typed).decode()}"

    def __call__(self, path, headers, body):
        checkpoint, time_s = body.split("\n\n")[1], time.time_ns() // 10**9
        signature = self._private.sign(f"cosignature/v1\ntime {time_s}\n{checkpoint}\n".encode())
        return 200, f"— {self.NAME} {b64encode(self._id + time_s.to_bytes(8) + signature).decode()}\n"
