"""How soon a change reaches a team's devices while N classrooms have a lesson, beside 4 s polling.

    python benchmarks/live.py --classrooms 40 --beside ffc2fc4 --json
    python benchmarks/live.py --classrooms 40 --burst --json
    python benchmarks/live.py --classrooms 40 --busy --json
    scripts/with-services python benchmarks/live.py --classrooms 40 --scaled 2 --json

Starts its own server on loopback, with a simulated school in a temporary folder. docs/benchmarks.md gives
the method and explains each figure.
"""

import argparse
import asyncio
import gc
import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

sys.path.insert(1, str(Path(__file__).parent.parent))

import django
from django.core.management import call_command
from django.db import connection
from live_load.servers import Servers, configure

from core.processes.open_files import allow_many_sockets
from tutorproject.cli import collect_garbage_less_often


def parse_arguments() -> argparse.Namespace:
    def between(least: int, most: int) -> Any:
        def number(text: str) -> int:
            if not least <= int(text) <= most:
                raise argparse.ArgumentTypeError(f"must be between {least} and {most}")
            return int(text)

        return number

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--classrooms", type=between(1, 300), default=1, metavar="N", help="of 6 teams and 25 devices each")
    add("--seconds", type=between(1, 1200), default=60, metavar="S", help="the lesson's length (60)")
    add("--interval", type=between(3, 600), default=20, metavar="S", help="between a team's actions (20)")
    add("--scaled", type=between(1, 16), metavar="WEB", help="this many web processes, and a worker")
    add("--beside", metavar="COMMIT", help="first run that commit's own benchmark, with the same options")
    add("--seed", type=int, default=0)
    add("--json", action="store_true")
    scenario = parser.add_mutually_exclusive_group().add_argument
    scenario("--burst", action="store_true", help="instead, every team submits within one second")
    scenario("--busy", action="store_true", help="play the lesson again during training and ingestion")
    return parser.parse_args()


def measure(options: argparse.Namespace, home: Path, stack: ExitStack) -> dict[str, Any]:
    # These need Django's settings, which need the temporary folder.
    from live_load import school
    from live_load.chores import Chores
    from live_load.figures import figures_of, ratio
    from live_load.lesson import Lesson

    call_command("migrate", verbosity=0)
    rooms = [school.seed_room(n, half_waiting=not options.burst) for n in range(options.classrooms)]
    chores = Chores(home) if options.busy else None
    servers = Servers(home, stack, web_count=options.scaled or 1, with_worker=bool(options.scaled))
    lesson = Lesson(rooms, servers.ports)
    gc.freeze()  # A pause in this process would pass for the server's.

    def play() -> Any:
        return lesson.burst() if options.burst else lesson.play(options.seconds, interval=options.interval)

    with asyncio.Runner() as runner:
        runner.run(lesson.open_pages())
        started, own_cpu, web_cpu = time.monotonic(), time.process_time(), servers.cpu_seconds
        children_cpu = servers.children_cpu_seconds
        played = runner.run(play())
        elapsed = time.monotonic() - started
        usage = {
            "web_cpu_percent": round(100 * (servers.cpu_seconds - web_cpu) / elapsed),
            "children_cpu_percent": round(100 * (servers.children_cpu_seconds - children_cpu) / elapsed),
            "client_cpu_percent": round(100 * (time.process_time() - own_cpu) / elapsed),
            "web_megabytes": servers.megabytes,
            "children_megabytes": servers.children_megabytes,
        }
        if chores:
            quiet, played = played, runner.run(chores.during(play))
        runner.run(lesson.close_pages())

    record = school.read_record()
    result = figures_of(played, record)
    if chores:
        baseline = figures_of(quiet, record)
        result["lost"] += baseline["lost"]
        result |= {
            "quiet_p95_ms": baseline["p95_ms"],
            "quiet_from_click_p95_ms": baseline["from_click_p95_ms"],
            "slowdown": ratio(result["p95_ms"], baseline["p95_ms"]),
            "chores": chores.done,
        }
        lesson.errors.update(chores.errors)
    logged = servers.logged_errors
    sys.stderr.writelines(f"{line}\n" for line in logged[:10])
    lesson.errors.update({"logged by a server": len(logged), "broken event chain": record.broken_chains})
    lesson.errors["stored twice"] = sum(copies > 1 for copies in record.copies.values())
    return {
        "classrooms": options.classrooms,
        "sockets": sum(device.role != "polling" for device in lesson.devices),
        **result,
        "errors": lesson.errors.total(),
        "errors_by_kind": dict(+lesson.errors),
        "database_locked": sum("is locked" in line for line in logged),
        **usage,
    }


def measure_commit(options: argparse.Namespace) -> dict[str, Any]:
    same = [f"--{name}={getattr(options, name)}" for name in ("classrooms", "seconds", "interval", "seed")]
    same += [f"--{name}" for name in ("burst", "busy") if getattr(options, name)]
    same += [f"--scaled={options.scaled}"] if options.scaled else []
    with tempfile.TemporaryDirectory(prefix="tutorgate-beside-") as folder:
        files = subprocess.check_output(["git", "archive", options.beside], cwd=Path(__file__).parent.parent)
        subprocess.run(["tar", "-x", "-C", folder], input=files, check=True)
        command = [sys.executable, "benchmarks/live.py", *same, "--json"]
        return json.loads(subprocess.check_output(command, cwd=folder))


def main() -> None:
    options = parse_arguments()
    beside = {options.beside: measure_commit(options)} if options.beside else {}
    random.seed(options.seed)
    collect_garbage_less_often()
    allow_many_sockets()
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tutorgate-live-")))
        configure(home, stack, scaled=bool(options.scaled))
        django.setup()
        stack.callback(connection.close)
        result = measure(options, home, stack) | beside
    print(json.dumps(result) if options.json else "\n".join(f"{k}: {v}" for k, v in result.items()))


if __name__ == "__main__":
    main()
