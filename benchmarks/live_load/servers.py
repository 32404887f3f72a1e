"""The processes under load: `serve`, any worker, and the loopback model."""

import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from benchmarks.isolation import isolate
from live_load.texts import MARK, answer_to
from tests.model_server import ModelServer

MANAGE = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]
MODEL_SECONDS = 2


def configure(home: Path, stack: ExitStack, *, scaled: bool) -> None:
    def answer_slowly(body: dict) -> str:
        time.sleep(MODEL_SECONDS)
        return answer_to("".join(re.findall(MARK, body["messages"][-1]["content"])))

    model = ModelServer()
    model.socket.listen(128)
    model.respond = answer_slowly
    stack.callback(model.close)
    isolate(home, model_url=model.url)
    if scaled:
        if not {"TEST_DATABASE_URL", "TEST_REDIS_URL"} <= os.environ.keys():
            raise SystemExit("Run --scaled under scripts/with-services, which starts PostgreSQL and Redis.")
        os.environ["DATABASE_URL"] = stack.enter_context(_new_database(os.environ["TEST_DATABASE_URL"]))
        os.environ["REDIS_URL"] = os.environ["TEST_REDIS_URL"]


@contextmanager
def _new_database(server_url: str) -> Iterator[str]:
    import psycopg

    name, url = f"live_{secrets.token_hex(4)}", urlsplit(server_url)
    with psycopg.connect(url._replace(path="/postgres").geturl(), autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield url._replace(path=f"/{name}").geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Servers:
    def __init__(self, home: Path, stack: ExitStack, *, web_count: int, with_worker: bool) -> None:
        self._stack, self._log = stack, home / "servers.log"
        self._web: list[psutil.Popen] = []
        if with_worker:
            self._start("worker", stdout=subprocess.DEVNULL)
        self.ports = [self._serve() for _ in range(web_count)]

    @property
    def logged_errors(self) -> list[str]:
        return [line for line in self._log.read_text().splitlines() if re.search("ERROR|is locked", line)]

    @property
    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self._web)

    @property
    def children_cpu_seconds(self) -> float:
        return sum(sum(child.cpu_times()[:2]) for child in self._children)

    @property
    def children_megabytes(self) -> int:
        return sum(child.memory_info().rss for child in self._children) // 2**20

    @property
    def _children(self) -> list[psutil.Process]:
        return [child for process in self._web for child in process.children()]

    @property
    def megabytes(self) -> int:
        return max(process.memory_info().rss for process in self._web) // 2**20

    def _serve(self) -> int:
        self._web.append(self._start("serve", "--port", "0", stdout=subprocess.PIPE))
        banner = ""
        while "Ctrl+C" not in banner:
            if not (line := self._web[-1].stdout.readline()):
                raise SystemExit(f"The server did not start:\n{self._log.read_text()}")
            banner += line
        return int(re.findall(r"http://[\w.]+:(\d+)", banner)[-1])

    def _start(self, *arguments: str, stdout: int) -> psutil.Popen:
        with self._log.open("a") as log:
            process = psutil.Popen([*MANAGE, *arguments], stdout=stdout, stderr=log, encoding="utf-8")
        self._stack.callback(stop, process)
        return process


def stop(process: psutil.Popen) -> None:
    if process.poll() is None:
        process.terminate()
        if psutil.wait_procs([process], timeout=15)[1]:
            process.kill()
