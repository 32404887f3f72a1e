"""A loopback stand-in for the model hub, with the faults of a school's network."""

import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "c0ffee" + "0" * 34
WEIGHTS = bytes(range(256)) * 1000
FILES = {"config.json": b"{}", "tokenizer.json": b"{}", "model.safetensors": WEIGHTS}


class HubServer(ThreadingHTTPServer):
    """Every repository holds `files`, except those in `unknown`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.unknown = dict(FILES), set()
        self.headers_seen = []
        # The name and the first byte of each transfer.
        self.transfers = []
        # How many bytes each coming transfer of the weights delivers before its connection breaks.
        self.breaks = []
        self.is_down = self.ignores_ranges = self.damages = self.asks_to_sign_in = False
        # While this is clear, the weights stop halfway.
        self.flowing = threading.Event()
        self.flowing.set()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def starts_of_the_weights(self):
        return [start for name, start in self.transfers if name == "model.safetensors"]

    def close(self):
        self.flowing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients are killed in mid-transfer."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.headers_seen.append(self.headers)
        if hub.is_down:
            return
        if hub.asks_to_sign_in:
            self._reply(200, b"<html>Sign in to the school's wifi</html>")
        elif any(name in self.path for name in hub.unknown):
            self._reply(404, b"")
        elif listed := re.match(r"/api/models/(.+)/revision/", self.path):
            siblings = [{"rfilename": name} for name in hub.files]
            self._reply(200, json.dumps({"id": listed[1], "sha": COMMIT, "siblings": siblings}).encode())
        else:
            self._send_file(self.path.partition(f"/resolve/{COMMIT}/")[2])

    do_HEAD = do_GET

    def _send_file(self, name):
        hub, content = self.server, self.server.files[name]
        asked = re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        start = int(asked[1]) if asked and not hub.ignores_ranges else 0
        etag = f'"{hashlib.sha256(content).hexdigest()}"'
        body = (content[::-1] if hub.damages else content)[start:]
        self._begin(206 if start else 200, body, {"ETag": etag, "X-Repo-Commit": COMMIT})
        if self.command == "HEAD":
            return
        hub.transfers.append((name, start))
        if name != "model.safetensors":
            self.wfile.write(body)
        elif hub.breaks:
            self.wfile.write(body[: hub.breaks.pop(0)])
        else:
            self.wfile.write(body[: len(body) // 2])
            hub.flowing.wait()
            self.wfile.write(body[len(body) // 2 :])

    def _reply(self, status, body):
        self._begin(status, body, {})
        self.wfile.write(body)

    def _begin(self, status, body, headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass
