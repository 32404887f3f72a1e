"""The one HTTP client behind every request to a model's server."""

import ssl
import time
from collections.abc import Iterator
from functools import cache
from typing import Any

import httpx2
from django.conf import settings

from core.certificates import trusted_certificates


def http_client() -> httpx2.Client:
    return _client(trusted_certificates())


@cache
def _client(certificates: ssl.SSLContext) -> httpx2.Client:
    return httpx2.Client(
        verify=certificates,
        # A redirect would carry the key and a pupil's words to an address that nobody chose.
        follow_redirects=False,
        limits=httpx2.Limits(max_connections=None, max_keepalive_connections=100),
        event_hooks={"response": [_limit_reading]},
    )


class _Limited(httpx2.SyncByteStream):
    """The client's timeout starts again with every byte, so a reply that only trickles in would never end."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def __iter__(self) -> Iterator[bytes]:
        deadline = time.monotonic() + settings.MODEL_TIMEOUT_SECONDS
        for chunk in self._stream:
            yield chunk
            if time.monotonic() > deadline:
                raise httpx2.ReadTimeout("The reply did not end in time.")

    def close(self) -> None:
        self._stream.close()


def _limit_reading(response: httpx2.Response) -> None:
    response.stream = _Limited(response.stream)
