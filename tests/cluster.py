"""The scaled mode's real processes, for tests, benchmarks and the fault harness."""

import secrets
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import psycopg

from tests.server import COMMAND, Server, environment, run_command


@contextmanager
def empty_database(server_url):
    """The URL of a new database on that PostgreSQL server, dropped afterwards."""
    name = f"tutorgate_{secrets.token_hex(6)}"
    maintenance = urlsplit(server_url)._replace(path="/postgres").geturl()
    with psycopg.connect(maintenance, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    try:
        yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
    finally:
        with psycopg.connect(maintenance, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Worker:
    def __init__(self, home, queues="answers,model,tracing", **variables):
        self.log = home / "worker.log"
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*COMMAND, "worker", "--queues", queues],
                env=environment(home, **variables),
                cwd=home,
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
            )
        assert self.process.stdout.readline(), self.log.read_text()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.terminate()
        self.process.communicate(timeout=30)


class Cluster(ExitStack):
    """Processes that share a data folder, a database and Redis. Leaving the block stops them all.

    Each has a `.process` to kill; start its successor with `web(port=...)` or `worker(...)`.
    """

    def __init__(self, home, database_url, redis_url, **variables):
        super().__init__()
        self.home = home
        self.variables = {"DATABASE_URL": database_url, "REDIS_URL": redis_url, **variables}

    def web(self, *arguments, port=0):
        return self.enter_context(Server(self.home, *arguments, port=port, **self.variables))

    def worker(self, queues="answers,model,tracing"):
        return self.enter_context(Worker(self.home, queues, **self.variables))

    def start(self, *arguments, webs=2, workers=("answers,model,tracing",)):
        """Start them all at the same moment. Returns the web processes and the workers."""
        with ThreadPoolExecutor(webs + len(workers)) as pool:
            servers = [pool.submit(self.web, *arguments) for _ in range(webs)]
            working = [pool.submit(self.worker, queues) for queues in workers]
        return [each.result() for each in servers], [each.result() for each in working]

    def command(self, *arguments):
        return run_command(self.home, *arguments, **self.variables)
