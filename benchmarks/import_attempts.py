"""How long a file of answers takes to import, and how long it keeps another writer waiting.

    python benchmarks/import_attempts.py FILE

Runs on a temporary SQLite database. The baseline is the same writer with no import running.
"""

import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]


def describe_waits(database: Path, keep_going: Callable[[], bool]) -> str:
    """Take the write lock twenty times a second, as a busy lesson would."""
    waits = []
    with closing(sqlite3.connect(database, timeout=60, isolation_level=None)) as connection:
        while keep_going():
            started = time.perf_counter()
            connection.execute("BEGIN IMMEDIATE")
            waits.append(1000 * (time.perf_counter() - started))
            connection.execute("COMMIT")
            time.sleep(0.05)
    return f"a writer waited {statistics.median(waits):.1f} ms (median), {max(waits):.0f} ms (longest)"


def time_import(label: str, file: str, database: Path) -> None:
    started = time.perf_counter()
    command = [*MANAGE, "import_attempts", file, "--classroom", "benchmark", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        waits = describe_waits(database, lambda: process.poll() is None)
        counts = process.communicate()[0].strip()
    print(f"{label}: {time.perf_counter() - started:.1f} s, {counts}; {waits}")


def main(file: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TUTORGATE_HOME=home, TUTORGATE_IGNORE_ENV_FILES="1", DATABASE_URL="")
        subprocess.run([*MANAGE, "migrate", "--verbosity", "0"], check=True)
        database, until = Path(home) / "tutorgate.sqlite3", time.monotonic() + 2
        print("no import:", describe_waits(database, lambda: time.monotonic() < until))
        time_import("first import", file, database)
        time_import("same file again", file, database)


if __name__ == "__main__":
    main(sys.argv[1])
