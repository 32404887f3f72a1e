"""A loopback server that speaks OpenAI's and Anthropic's wire protocols, and says what it is told to."""

import json
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

RETURNED_MODEL = "loopback-2026-01"


@dataclass
class Scripted:
    text: str = ""
    status: int = 200
    stop: str | None = None
    headers: dict = field(default_factory=dict)
    raw: bytes | None = None
    # Pairs of a tool's name and its arguments.
    calls: list = field(default_factory=list)
    # Spaces sent ahead of the body, ten a second, as some gateways do to keep a connection open.
    blanks_first: int = 0


def helpful_reply(body):
    """A sentence, or one in each field of the schema that was asked for."""
    asked = body.get("response_format", {}).get("json_schema") or body.get("output_config", {}).get("format")
    if not asked:
        return "Take only as much as you can eat."
    return json.dumps({key: f"Idea **{key[-1]}** for leaving less." for key in asked["schema"]["properties"]})


class ModelServer(ThreadingHTTPServer):
    """Replies from `script` while it lasts, then from `respond(body)`. Clearing `answering` holds replies."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.script = deque()
        self.respond = helpful_reply
        # What it lists, or a `Scripted` error; and the key that came with each request.
        self.models, self.keys = ["loopback"], []
        self.embed = lambda text: [1.0, float(len(text) % 7)]
        # What moderation was asked, and the categories that it answers with. None is an error.
        self.moderated, self.moderation = [], {}
        self.answering = threading.Event()
        self.answering.set()
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    def will_reply(self, text="", **options):
        self.script.append(Scripted(text, **options))

    def will_call(self, tool, **arguments):
        self.will_reply(calls=[(tool, arguments)])

    def close(self):
        self.answering.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that gave up waiting is part of some tests."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        listed = self.server.models
        if not isinstance(listed, Scripted):
            listed = Scripted(raw=json.dumps({"data": [{"id": name} for name in listed]}).encode())
        self._send(listed)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        (self.server.moderated if self.path.endswith("/moderations") else self.server.requests).append(body)
        self.server.answering.wait(30)
        self._send(self._next_reply(body))

    def _send(self, reply):
        self.server.keys.append(self.headers.get("x-api-key") or self.headers.get("Authorization"))
        if reply.status != 200:
            document = {"error": {"message": reply.text}}
        else:
            document = _anthropic(reply) if self.path.endswith("/messages") else _openai(reply)
        payload = json.dumps(document).encode() if reply.raw is None else reply.raw
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": reply.blanks_first + len(payload),
            **reply.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        for _ in range(reply.blanks_first):
            self.wfile.write(b" ")
            time.sleep(0.1)
        self.wfile.write(payload)

    def _next_reply(self, body):
        if self.path.endswith("/moderations"):
            document = {"results": [{"categories": self.server.moderation}]}
            return Scripted(
                raw=json.dumps(document).encode(), status=500 if self.server.moderation is None else 200
            )
        if self.path.endswith("/embeddings"):
            data = [
                {"index": i, "embedding": self.server.embed(text)} for i, text in enumerate(body["input"])
            ]
            document = {"model": RETURNED_MODEL, "data": data, "usage": {"prompt_tokens": 10}}
            return Scripted(raw=json.dumps(document).encode())
        reply = self.server.script.popleft() if self.server.script else self.server.respond(body)
        return reply if isinstance(reply, Scripted) else Scripted(reply)

    def log_message(self, *args):
        pass


def _openai(reply):
    message = {"role": "assistant", "content": reply.text}
    if reply.calls:
        message["tool_calls"] = [
            {
                "id": f"call_{i}",
                "type": "function",
                "function": {"name": name, "arguments": json.dumps(given)},
            }
            for i, (name, given) in enumerate(reply.calls)
        ]
    stop = reply.stop or ("tool_calls" if reply.calls else "stop")
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": RETURNED_MODEL,
        "choices": [{"index": 0, "message": message, "finish_reason": stop}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120},
    }


def _anthropic(reply):
    calls = [
        {"type": "tool_use", "id": f"toolu_{i}", "name": name, "input": given}
        for i, (name, given) in enumerate(reply.calls)
    ]
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": RETURNED_MODEL,
        "content": [{"type": "text", "text": reply.text}, *calls],
        "stop_reason": reply.stop or ("tool_use" if calls else "end_turn"),
        "usage": {"input_tokens": 100, "output_tokens": 20},
    }
