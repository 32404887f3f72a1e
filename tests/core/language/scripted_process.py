"""The real reading process with one thread, and networks that obey their input and keep a journal.

A text's vector is its length and the process's id.
"""

import os
from pathlib import Path

import numpy as np

from core.language import process
from core.language.scheduler import Scheduler
from tests.waiting import until

STAGE = Path(os.environ["STAGE"])
submit = Scheduler.submit


def record(kind, text):
    with (STAGE / kind).open("a", encoding="utf-8") as journal:
        journal.write(f"{text}\n")


def submit_and_record(scheduler, network, items, priority):
    batches = submit(scheduler, network, items, priority)
    record("queued", items[0])
    return batches


def load(role, folder):
    record("loaded", role)
    if (folder / "broken").exists():
        raise ValueError(folder)
    return network


def network(batch):
    for text in batch:
        record("read", text)
        if text == "hold":
            until((STAGE / "release").exists)
        if text == "crash" or (text == "crash once" and (STAGE / "read").read_text().count(text) == 1):
            os._exit(9)
        if "fail" in text:
            raise ValueError(text)
    return np.array([[len(text), os.getpid()] for text in batch])


if __name__ == "__main__":
    Scheduler.submit = submit_and_record
    process.MOST_THREADS, process.HEARTBEAT_SECONDS = 1, 0.05
    process.STUCK_SECONDS = float(os.environ.get("STUCK_SECONDS", process.STUCK_SECONDS))
    process.main(load)
