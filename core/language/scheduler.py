"""Shares the cores between requests, a small batch at a time, the most urgent first."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from queue import PriorityQueue

import numpy as np

from core.language.wire import Item, Priority

Network = Callable[[list], np.ndarray]

# With padding, about 400 tokens of Korean. Larger batches are no faster on a CPU, and a lesson's request
# has to wait for those that have begun.
BATCH_CHARACTERS = 800


@dataclass(order=True)
class Batch:
    priority: Priority
    number: int
    network: Network = field(compare=False)
    # Where each item stands in its request.
    positions: list[int] = field(compare=False)
    items: list[Item] = field(compare=False)
    outcome: Future[np.ndarray] = field(compare=False, default_factory=Future)


class Scheduler:
    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._queue: PriorityQueue[Batch] = PriorityQueue()
        self._numbers = itertools.count()
        self._busy_since: dict[int, float] = {}
        for thread in range(threads):
            threading.Thread(target=self._work, args=[thread], name="reading", daemon=True).start()

    def submit(self, network: Network, items: Sequence[Item], priority: Priority) -> list[Batch]:
        batches = [
            Batch(priority, next(self._numbers), network, positions, [items[at] for at in positions])
            for positions in split(items, self._threads)
        ]
        for batch in batches:
            self._queue.put(batch)
        return batches

    @property
    def longest_running_seconds(self) -> float:
        now = time.monotonic()
        return now - min(self._busy_since.copy().values(), default=now)

    def _work(self, thread: int) -> None:
        while True:
            batch = self._queue.get()
            if batch.outcome.set_running_or_notify_cancel():
                self._busy_since[thread] = time.monotonic()
                try:
                    batch.outcome.set_result(batch.network(batch.items))
                except Exception as error:
                    batch.outcome.set_exception(error)
                del self._busy_since[thread]


def split(items: Sequence[Item], threads: int) -> Iterator[list[int]]:
    """The items' positions, in batches of like length, and enough batches to keep every thread busy.

    The longest come first, so that the threads finish together.
    """
    lengths = [max(1, len("".join(item))) for item in items]
    budget = min(BATCH_CHARACTERS, sum(lengths) / threads)
    waiting = sorted(range(len(items)), key=lengths.__getitem__, reverse=True)
    start = 0
    while start < len(waiting):
        size = max(1, int(budget // lengths[waiting[start]]))
        yield waiting[start : start + size]
        start += size


def gather(batches: Sequence[Batch]) -> np.ndarray:
    """The outcomes of one request's batches, in the order of its items."""
    rows = np.concatenate([batch.outcome.result() for batch in batches], dtype=np.float32)
    return rows[np.argsort([position for batch in batches for position in batch.positions])]
