"""A loopback model that can be made to fail. No two of its replies are alike, so a second one shows."""

import itertools
import re
import time
from typing import Any

from tests.model_server import ModelServer, Scripted

REPLY_MARK = re.compile(r"reply-\d+")
THINKING_SECONDS = 0.3
# What the product is told to wait for a reply, in place of its default of 90 s.
TIMEOUT_SECONDS = 2
FOR_EVER = 3600
FAILURES = ("429", "500", "hang", "trickle", "cut-off")


class Provider:
    def __init__(self) -> None:
        self.server = ModelServer()
        self.server.respond = self._respond
        # The next calls meet these, one each.
        self.failures: list[str] = []
        self._numbers = itertools.count(1)

    def _respond(self, _body: dict[str, Any]) -> Scripted:
        text = f"Take only as much as you can eat (reply-{next(self._numbers)})."
        try:
            failure = self.failures.pop()
        except IndexError:
            failure = None
        time.sleep(FOR_EVER if failure == "hang" else THINKING_SECONDS)
        match failure:
            case "429":
                return Scripted("Slow down.", status=429, headers={"Retry-After": "1"})
            case "500":
                return Scripted("Something broke.", status=500)
            case "trickle":
                return Scripted(text, blanks_first=10 * FOR_EVER)
            case "cut-off":
                return Scripted(
                    raw=b'{"choices": [{"message": {"content": "Ta', headers={"Content-Length": 400}
                )
        return Scripted(text)
