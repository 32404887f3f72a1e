import asyncio
import time
from collections.abc import Callable

# Far beyond any limit that is checked: this only keeps a run from hanging.
PATIENCE_SECONDS = 90


class GaveUp(Exception):
    """Something that the run cannot go on without did not happen."""


async def until(happened: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not happened():
        if time.monotonic() > deadline:
            raise GaveUp(f"Waited {PATIENCE_SECONDS} s for {what}.")
        await asyncio.sleep(0.025)
