"""What importing a file of answers costs, and how a live lesson fares meanwhile.

    python benchmarks/simulate_answers.py 1000000 > answers.csv
    python benchmarks/import_attempts.py answers.csv

Serves the demo school from a temporary SQLite database. A team writes prompts and its teacher returns them
and works the projector, over HTTP. The baseline is the same with no import running. Needs a POSIX system.
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import httpx

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
BASELINE_SECONDS = 10
SECONDS_BETWEEN_REQUESTS = 0.25
REASON = "우리 반을 모르는 사람이 읽으면 누가 무엇을 남기는지 떠올리지 못해 막막할 거예요."


@contextmanager
def demo_server() -> Iterator[str]:
    """Gives the banner, which holds the address and the sign-ins."""
    command = [*MANAGE, "serve", "--demo", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            banner = ""
            for line in server.stdout or ():
                banner += line
                if "Ctrl+C" in line:
                    break
            yield banner
        finally:
            server.terminate()


class Lesson:
    """The first team and the teacher of the demo's first classroom. Any failed request ends the run."""

    def __init__(self, banner: str) -> None:
        port = re.findall(r"http://[\w.]+:(\d+)", banner)[-1]
        self.team, self.teacher = (
            httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) for _ in range(2)
        )
        self.waits: dict[str, list[float]] = defaultdict(list)
        self.drafts = count(1)
        self.request(self.team, "/")
        self.request(self.team, "/", code=re.findall(r"code: (\S+)", banner)[0])
        self.request(self.teacher, "/admin/login/")
        password = re.findall(r"teacher / (\S+)", banner)[0]
        self.request(self.teacher, "/admin/login/", username="teacher", password=password)
        self.desk = re.findall(r"/admin/desk/\d+/", self.request(self.teacher, "/admin/"))[0]

    def request(self, client: httpx.Client, path: str, **form: str) -> str:
        time.sleep(SECONDS_BETWEEN_REQUESTS)
        headers = {"X-CSRFToken": client.cookies.get("csrftoken") or ""}
        started = time.perf_counter()
        response = client.post(path, data=form, headers=headers) if form else client.get(path)
        self.waits["writes" if form else "pages"].append(1000 * (time.perf_counter() - started))
        if response.is_error:
            raise SystemExit(f"{path} answered {response.status_code}.")
        return response.text

    def play_while(self, keep_going: Callable[[], bool]) -> str:
        self.waits.clear()
        while keep_going():
            page = self.request(self.team, "/team/")
            # The form is hidden while the teacher can still take the last decision back.
            if form := re.search(r'"(/team/lessons/\d+/prompts/)"(?! hidden)', page):
                self.request(self.team, form[1], text=f"잔반 줄이는 방법 {next(self.drafts)}가지 알려 줘.")
                waiting = re.findall(r"prompts/(\d+)/review/", self.request(self.teacher, self.desk))
                review = f"{self.desk}prompts/{max(map(int, waiting))}/review/"
                self.request(self.teacher, review, decision="return", tags="상황", reason=REASON)
            else:
                self.request(self.teacher, f"{self.desk}projector/clear/", confirm="yes")
        return "; ".join(
            f"{len(waits)} {kind}: median {statistics.median(waits):.0f} ms, longest {max(waits):.0f} ms"
            for kind, waits in sorted(self.waits.items())
        )

    def play_for(self, seconds: float) -> str:
        until = time.monotonic() + seconds
        return self.play_while(lambda: time.monotonic() < until)


def run_import(file: str) -> str:
    started = time.perf_counter()
    command = [*MANAGE, "import_attempts", file, "--classroom", "benchmark", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        counts = "".join(process.stdout or ()).strip()
        _pid, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("The import failed.")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return f"{wall:.1f} s, {cpu:.1f} s of CPU, {megabytes:.0f} MB, {counts}"


def time_import(label: str, file: str, lesson: Lesson) -> None:
    with ThreadPoolExecutor() as pool:
        cost = pool.submit(run_import, file)
        waits = lesson.play_while(lambda: not cost.done())
    print(f"{label}: {cost.result()}\n  {waits}", flush=True)


def main(file: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(
            TUTORGATE_HOME=home, TUTORGATE_IGNORE_ENV_FILES="1", DATABASE_URL="", READING_MODELS="off"
        )
        with demo_server() as banner:
            lesson = Lesson(banner)
            lesson.play_for(1)  # Templates are loaded on first use.
            print(f"no import:\n  {lesson.play_for(BASELINE_SECONDS)}", flush=True)
            time_import("first import", file, lesson)
            time_import("same file again", file, lesson)


if __name__ == "__main__":
    main(sys.argv[1])
