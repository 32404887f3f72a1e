"""Each scaled process's peak resident memory, and whether it has loaded PyTorch. Linux only.

    scripts/with-services python benchmarks/scaled_memory.py [--answers N] [--training-seconds S]

One web process and a worker for each queue serve a simulated school. docs/benchmarks.md gives the method.
"""

import argparse
import asyncio
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

sys.path.insert(1, str(Path(__file__).parent.parent))

import django
import httpx
import psutil
from django.core.management import call_command
from django.db import connection
from live_load.servers import configure
from simulate_answers import lines

from core.processes.open_files import allow_many_sockets
from tests.cluster import Cluster
from tutorproject.cli import collect_garbage_less_often

QUEUES = ("answers", "model", "tracing")
CLASSROOMS, LESSON_SECONDS, QUESTIONS = 10, 20, 10
PATIENCE_SECONDS = 600


def wait_for(look: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > deadline:
            raise SystemExit("A job did not finish.")
        time.sleep(0.5)
    return found


class Caller(httpx.Client):
    """One of the demo's accounts, using the REST API."""

    def __init__(self, url: str, username: str) -> None:
        from classroom.integrations.actions import SCOPES, issue_key
        from classroom.models import User

        _key, secret = issue_key("memory", User.objects.get(username=username), SCOPES)
        headers = {"Authorization": f"Bearer {secret}"}
        super().__init__(base_url=f"{url}/api/v1/", headers=headers, timeout=120, trust_env=False)

    def read(self, path: str) -> Any:
        return self.get(path).raise_for_status().json()

    def first(self, path: str) -> int:
        return min(row["id"] for row in self.read(path)["results"])

    def finish(self, path: str, **request: Any) -> None:
        job = self.post(path, **request).raise_for_status().json()
        wait_for(lambda: self.read(job["url"])["status"] in {"done", "failed"})
        if self.read(job["url"])["status"] == "failed":
            raise SystemExit(f"The job of {path} failed.")


def teach(port: int) -> None:
    from live_load.lesson import Lesson
    from live_load.school import seed_room

    numbers = range(100, 100 + CLASSROOMS)  # Clear of the demo's teachers.
    lesson = Lesson([seed_room(number, half_waiting=True) for number in numbers], [port])
    with asyncio.Runner() as runner:
        runner.run(lesson.open_pages())
        runner.run(lesson.play(LESSON_SECONDS, interval=10))
        runner.run(lesson.close_pages())
    if errors := +lesson.errors:
        print(f"Errors in the lesson: {dict(errors)}", file=sys.stderr)


def use_the_rest(url: str) -> None:
    from tutorproject.demo.library import DOCUMENTS

    with Caller(url, "teacher") as teacher, Caller(url, "researcher") as researcher:
        library, pdf = teacher.first("libraries/"), next(DOCUMENTS.glob("*.pdf"))
        teacher.finish("documents/", data={"library": library}, files={"file": ("a.pdf", pdf.read_bytes())})
        for months in range(1, QUESTIONS + 1):
            question = f"새싹 어린이 적금을 {months}개월 만에 해지하면 금리는 얼마인가요?"
            teacher.read(f"libraries/{library}/search/?q={question}")
            teacher.finish("trial-questions/", json={"library": library, "question": question})
        teacher.finish("feedback/", json={"classroom": teacher.first("classrooms/")})
        teacher.read("schema/?format=json")
        researcher.read("fidelity/")
        researcher.finish("exports/", json={"study": researcher.first("studies/")})
        researcher.get(f"exports/{researcher.first('exports/')}/download/").raise_for_status()


def import_answers(url: str, count: int) -> None:
    with Caller(url, "teacher") as teacher:
        classroom = teacher.post("classrooms/", json={"name": "past"}).raise_for_status().json()["id"]
        curriculum = teacher.post("curricula/", json={"name": "past"}).raise_for_status().json()["id"]
        teacher.post(f"curricula/{curriculum}/assign/", json={"classroom": classroom}).raise_for_status()
        file = ("answers.csv", "".join(lines(count)).encode())
        teacher.finish("attempts/import/", data={"classroom": classroom}, files={"file": file})


def train(seconds: int) -> None:
    """As the admin queues it. The time counts from the first progress that it reports."""
    from knowledge.models import Curriculum
    from tracing.models import ModelVersion
    from tracing.versions.actions.training import request_training

    version, _job = request_training(Curriculum.objects.get(name="past"), ModelVersion.Kind.TRANSFORMER)

    def has_ended() -> bool:
        version.refresh_from_db()
        return version.status != ModelVersion.Status.TRAINING

    wait_for(lambda: has_ended() or version.progress)
    deadline = time.monotonic() + seconds
    while not has_ended() and time.monotonic() < deadline:
        time.sleep(0.5)
    print(f"Training: {version.status}, {version.progress:.0%} done.", file=sys.stderr)


def describe(pid: int) -> str:
    """The kernel's own high-water mark, so that no peak falls between two samples."""
    kilobytes = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    has_torch = "libtorch" in Path(f"/proc/{pid}/maps").read_text()
    return f"{sum(map(int, kilobytes)) * 1024 / 1e6:.0f} MB{' (torch)' if has_torch else ''}"


def measure(options: argparse.Namespace, home: Path, stack: ExitStack) -> None:
    # Like the other late imports, these need Django's settings, which need the temporary folder.
    from tutorproject import demo
    from tutorproject.demo.study import seed_study_once

    call_command("migrate", verbosity=0)
    demo.seed_once()
    seed_study_once()
    cluster = stack.enter_context(Cluster(home, os.environ["DATABASE_URL"], os.environ["REDIS_URL"]))
    [web], workers = cluster.start(webs=1, workers=QUEUES)

    print(" | ".join(["Peak after", "web", *QUEUES]))
    for stage, work in {
        "starting": lambda: None,
        "a lesson": lambda: teach(web.port),
        "library, feedback and export": lambda: use_the_rest(web.url),
        "importing": lambda: import_answers(web.url, options.answers),
        "training": lambda: train(options.training_seconds),
    }.items():
        work()
        roots = [psutil.Process(each.process.pid) for each in (web, *workers)]
        cells = [" + child ".join(describe(each.pid) for each in (root, *root.children())) for root in roots]
        print(" | ".join([stage, *cells]), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--answers", type=int, default=200_000, metavar="N", help="to train on (200,000)")
    parser.add_argument("--training-seconds", type=int, default=60, metavar="S", help="at most (60)")
    options = parser.parse_args()
    collect_garbage_less_often()
    allow_many_sockets()
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tutorgate-memory-")))
        configure(home, stack, scaled=True)
        django.setup()
        stack.callback(connection.close)
        measure(options, home, stack)


if __name__ == "__main__":
    main()
