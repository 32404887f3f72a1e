"""Accuracy and speed of screening, beside its rules alone.

    python benchmarks/screening.py [--answers] [--speed] FILE...

Each FILE is UTF-8, with a JSON object on each line that has `text` and perhaps `label`. A file without labels
is reported as the share flagged as distress or harmful. With `--answers` the texts are a chat model's.
"""

import json
import secrets
import statistics
import time
from argparse import ArgumentParser
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil

from classroom.labelling import Screening, screen, screen_answer, screen_by_rules
from core.language import SCREENING_ROLES, Reader, ReadingModels

Screen = Callable[[str], Screening]


def accuracy(samples: list[dict[str, str]], classifiers: dict[str, Screen]) -> None:
    coded = [sample.get("label") for sample in samples]
    for name, classify in classifiers.items():
        with ThreadPoolExecutor(4) as pool:
            labels = [found.label for found in pool.map(classify, (sample["text"] for sample in samples))]
        shares = []
        for label in dict.fromkeys(sorted(coded, key=str)):
            given = [each for each, right in zip(labels, coded, strict=True) if right == label]
            alarms = sum(each in {"distress", "harmful"} for each in given) / len(given)
            right = f"{label} {given.count(label) / len(given):.3f} right, " if label else ""
            shares.append(f"    {right}{alarms:.3f} distress or harmful, of {len(given)}")
        print(f"  {name}", *shares, sep="\n")


def speed(texts: list[str], classifiers: dict[str, Screen]) -> None:
    prose = " ".join(texts * 3)
    sized = {
        f"{size:,} characters": [prose[at * 97 :][:size] for at in range(10)] for size in (150, 400, 4000)
    }
    for name, classify in classifiers.items():
        print(f"  {name}")
        for what, batch in {"a sample": texts, **sized}.items():
            times = sorted(map(partial(milliseconds, classify), batch))
            median, p95 = statistics.median(times), times[len(times) * 19 // 20]
            print(f"    {what}: median {median:.1f} ms, p95 {p95:.1f} ms")
        with ThreadPoolExecutor(6) as pool:
            slowest = max(pool.map(partial(milliseconds, classify), sized["150 characters"][:6]))
        print(f"    six of 150 characters at once: the last in {slowest:.0f} ms")


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - started)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--answers", action="store_true")
    parser.add_argument("--speed", action="store_true")
    options = parser.parse_args()

    reader = Reader(ReadingModels.from_environment(secrets.token_hex()))
    print(f"loading took {milliseconds(reader.load, *SCREENING_ROLES) / 1000:.1f} s")
    if any(map(reader.lacks, SCREENING_ROLES)):
        parser.error("The screening models cannot be used. Run fetch_models first.")
    whole = partial(screen_answer if options.answers else screen, reader=reader)
    classifiers: dict[str, Screen] = {"screening": whole, "rules alone": screen_by_rules}
    for file in options.files:
        samples = [json.loads(line) for line in file.read_text("utf-8-sig").splitlines() if line.strip()]
        print(file)
        if options.speed:
            speed([sample["text"] for sample in samples], classifiers)
        else:
            accuracy(samples, classifiers)
    (process,) = psutil.Process().children()
    print(f"the reading process holds {process.memory_info().rss / 2**20:.0f} MB")


if __name__ == "__main__":
    main()
