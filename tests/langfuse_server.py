"""A loopback server that decodes what a Langfuse client sends: OTLP protobuf, scores and prompts."""

import base64
import gzip
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

KEYS = {"public_key": "pk-lf-test", "secret_key": "sk-lf-test"}
PROMPTS = "/api/public/v2/prompts"


@dataclass
class ReceivedSpan:
    trace_id: str
    id: str
    parent_id: str
    name: str
    start_ns: int
    milliseconds: float
    attributes: dict

    def observed(self, key):
        return json.loads(self.attributes[f"langfuse.observation.{key}"])


class LangfuseServer(ThreadingHTTPServer):
    """`interfere(path, body)` may return a (status, payload) to reply with. Clear `answering` to hang."""

    daemon_threads = False  # So that closing waits for them.

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.bodies, self.spans, self.scores, self.prompts = [], [], {}, {}
        self.interfere = lambda path, body: None
        self.answering = threading.Event()
        self.answering.set()
        self._thread = threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01})
        self._thread.start()

    def publish(self, name, prompt, labels=("production",)):
        versions = self.prompts.setdefault(name, [])
        kind = "text" if isinstance(prompt, str) else "chat"
        version = {"name": name, "type": kind, "prompt": prompt, "version": len(versions) + 1}
        versions.append({**version, "labels": list(labels), "tags": [], "config": {}})
        return versions[-1]

    def span(self, name):
        (found,) = [span for span in self.spans if span.name == name]
        return found

    def close(self):
        self.answering.set()
        self.shutdown()
        self.server_close()
        self._thread.join()

    def handle_error(self, request, client_address):
        """A client that gave up waiting is part of some tests."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("Content-Encoding") == "gzip":
            body = gzip.decompress(body)
        self.server.bodies.append(body)
        self.server.answering.wait(30)
        status, document = self.server.interfere(self.path, body) or self._answer(body)
        payload = document if isinstance(document, bytes) else json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    do_POST = do_GET

    def _answer(self, body):
        server, url = self.server, urlsplit(self.path)
        if (
            self.headers["Authorization"]
            != f"Basic {base64.b64encode(':'.join(KEYS.values()).encode()).decode()}"
        ):
            return 401, {"message": "Invalid credentials"}
        if url.path == "/api/public/otel/v1/traces":
            assert self.headers["Content-Type"] == "application/x-protobuf"
            server.spans += _decode(body)
            return 200, {}
        if url.path == "/api/public/scores":
            server.scores |= {(score["id"], score["timestamp"]): score for score in json.loads(body)}
            return 202, {"message": "Accepted"}
        if url.path == PROMPTS:
            sent = json.loads(body)
            return 201, server.publish(sent["name"], sent["prompt"], sent["labels"])
        (label,) = parse_qs(url.query)["label"]
        versions = server.prompts.get(url.path.removeprefix(f"{PROMPTS}/"), [])
        labelled = [version for version in versions if label in version["labels"]]
        return (200, labelled[-1]) if labelled else (404, {"message": "Prompt not found"})

    def log_message(self, *args):
        pass


def _decode(body):
    return [
        ReceivedSpan(
            span.trace_id.hex(),
            span.span_id.hex(),
            span.parent_span_id.hex(),
            span.name,
            span.start_time_unix_nano,
            (span.end_time_unix_nano - span.start_time_unix_nano) / 1e6,
            {pair.key: getattr(pair.value, pair.value.WhichOneof("value")) for pair in span.attributes},
        )
        for resource in ExportTraceServiceRequest.FromString(body).resource_spans
        for scope in resource.scope_spans
        for span in scope.spans
    ]
