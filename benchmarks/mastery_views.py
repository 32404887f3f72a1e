"""Time the teacher's mastery pages in Chromium, beside the admin's home page, on simulated answers.

python benchmarks/mastery_views.py CONCEPTS EDGES
"""

import argparse
import csv
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.browser.conftest import QUIET
from tests.browser.devices import TABLET, Devices
from tests.server import Server, run_command

REPEATS = 3
PRACTISED = 100
# Learners, and how many of the practised concepts each has answered.
CLASSES = [(30, 100), (1230, 10)]
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def simulate(path: Path, concepts: list[str], learners: int, each: int) -> None:
    chance = random.Random(0)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["student", "skill", "correct"])
        for learner in range(learners):
            ability = chance.uniform(0.4, 0.95)
            for concept in chance.sample(concepts, each):
                right = 0.9 if chance.random() < ability else 0.25
                writer.writerows([f"S{learner}", concept, int(chance.random() < right)] for _ in range(4))


def prepare(home: Path, concepts: Path, edges: Path) -> None:
    def run(*arguments: str | Path) -> None:
        result = run_command(home, *arguments)
        if result.returncode:
            sys.exit(result.stderr)

    with concepts.open(encoding="utf-8-sig") as file:
        practised = [row["id"] for row in csv.DictReader(file)][:PRACTISED]
    run("migrate")
    run("import_graph", concepts, edges)
    for learners, each in CLASSES:
        simulate(home / "answers.csv", practised, learners, each)
        run("import_attempts", home / "answers.csv", "--classroom", str(learners))


def load_seconds(page: Page, address: str, ready: str, press: str = "") -> float:
    """Until the page is painted; with `press`, from pressing that button until the next paint."""
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        page.goto(address)
        page.wait_for_selector(ready)
        page.evaluate(PAINTED)
        if press:
            start = time.perf_counter()
            page.dispatch_event(press, "click")
            page.evaluate(PAINTED)
        times.append(time.perf_counter() - start)
    return median(times)


def measure(page: Page) -> None:
    print(f"Admin home (baseline): {load_seconds(page, '/admin/', '.cards'):.2f} s")
    for number, (learners, _each) in enumerate(CLASSES, 1):
        base = f"/admin/mastery/{number}/"
        for name, *steps in [
            ("Heat map", base, "[data-learner]"),
            ("Who needs help", f"{base}help/", "[data-needs-help]"),
            ("Concept map", f"{base}graph/", "[data-count]:not(:empty)"),
            ("Whole map", f"{base}graph/", "[data-count]:not(:empty)", "[data-whole]"),
        ]:
            print(f"{name}, {learners} learners: {load_seconds(page, *steps):.2f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("concepts", type=Path)
    parser.add_argument("edges", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder), arguments.concepts.resolve(), arguments.edges.resolve())
        with Server(Path(folder)) as server, sync_playwright() as playwright:
            chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
            measure(Devices(chromium, server).phone("admin", TABLET))


if __name__ == "__main__":
    main()
