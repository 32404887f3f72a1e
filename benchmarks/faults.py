"""Crashes TutorGate in mid-lesson, over and over, and checks that nothing is lost. See docs/benchmarks.md.

    python benchmarks/faults.py [--mode scaled] [--seed N] [--json]

Everything runs on loopback, in a temporary folder, on servers of its own. Exits with 1 on any breach.
"""

import argparse
import asyncio
import json
import os
import shutil
import signal
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from random import Random

import django

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from benchmarks.fault_drills import plan, services  # noqa: E402
from benchmarks.fault_drills.provider import FAILURES, TIMEOUT_SECONDS, Provider  # noqa: E402
from benchmarks.isolation import isolate  # noqa: E402
from tutorproject.cli import collect_garbage_less_often  # noqa: E402


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--mode", choices=["embedded", "scaled"], default="embedded")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kills", type=int, default=50, help="default: %(default)s")
    parser.add_argument(
        "--cold", type=int, default=4, help="how many kills end in a new interpreter, not a fork"
    )
    parser.add_argument(
        "--restarts", type=int, default=3, help="of Redis and of PostgreSQL, in the scaled mode"
    )
    parser.add_argument(
        "--quick", action="store_true", help="one of each fault, hurried devices, no time limits"
    )
    parser.add_argument("--plant", action="store_true", help="end by planting a breach of every check")
    parser.add_argument("--database", type=Path, help="a migrated SQLite file to start from; it is copied")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the data and the logs")
    parser.add_argument("--json", action="store_true", help="print every fault too, as JSON")
    options = parser.parse_args()
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already.")
    if options.mode == "scaled" and not all(map(services.find, services.PROGRAMS)):
        parser.error(f"The scaled mode needs these programs: {', '.join(services.PROGRAMS)}.")
    return options


def planned(options: argparse.Namespace, random: Random) -> list[list[plan.Fault]]:
    if options.quick:
        faults = [*plan.kills(len(plan.STAGES), 0, random), plan.BadProvider(FAILURES)]
    else:
        faults = [*plan.kills(options.kills, options.cold, random), *plan.bad_providers(random)]
    if options.mode == "scaled":
        faults += plan.restarts(1 if options.quick else options.restarts, random)
    return plan.in_lessons(faults, random)


def configure(home: Path, provider: Provider, own: dict[str, services.Service]) -> None:
    isolate(home, model_url=provider.server.url)
    os.environ.update(
        PYTHONPATH=os.pathsep.join([str(ROOT), os.environ["PYTHONPATH"]]),
        DATABASE_URL=own["postgres"].url if own else "",
        MODEL_TIMEOUT_SECONDS=str(TIMEOUT_SECONDS),
    )
    django.setup()
    if own:  # Only now: the checks read the database directly, not through the pool that is on trial.
        os.environ["REDIS_URL"] = own["redis"].url


def main() -> int:
    options = read_options()
    collect_garbage_less_often()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that its servers are stopped too.
    with ExitStack() as stack:
        home = (options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))).resolve()
        home.mkdir(parents=True, exist_ok=True)
        if options.database:
            shutil.copy(options.database, home / "tutorgate.sqlite3")
        own = stack.enter_context(services.own_services()) if options.mode == "scaled" else {}
        provider = Provider()
        configure(home, provider, own)

        from benchmarks.fault_drills.drill import Drill  # These need the apps loaded.
        from benchmarks.fault_drills.report import Report

        random, report = Random(options.seed), Report()
        drill = Drill(home, provider, own, report, quick=options.quick)
        asyncio.run(drill.run(planned(options, random), random, plant=options.plant))

    summary = {"mode": options.mode, "seed": options.seed, **report.summary()}
    if options.json:
        print(json.dumps({**summary, "faults": report.faults}, ensure_ascii=False))
    else:
        for name, value in {**summary.pop("recovery"), **summary, "breaches": len(report.breaches)}.items():
            print(f"{name}: {json.dumps(value)}")
    return 1 if report.breaches else 0


if __name__ == "__main__":
    sys.exit(main())
