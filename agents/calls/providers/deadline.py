"""The SDKs' timeout starts again with every byte, so a reply that only trickles in would never end."""

import time
from collections.abc import Iterator
from typing import Any

import httpx2
from django.conf import settings


class _Limited(httpx2.SyncByteStream):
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


EVENT_HOOKS = {"response": [_limit_reading]}
