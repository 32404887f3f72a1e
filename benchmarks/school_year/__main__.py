"""CPU time and queries of each page with ten school years of simulated data, beside one year.

    python -m benchmarks.school_year FOLDER [--only TEXT] [--repeats N]

The databases are built in FOLDER on the first run and kept. Exits with 1 if a page misses its target.
"""

import argparse
import os
import sys
from pathlib import Path

import django

from tests.stand_in.screening_stand_in import StandIn


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="measure the rows that contain this text")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    paths = {years: folder / f"years-{years}.sqlite3" for years in (1, 10)}
    # A folder of its own, because building replaces the database there.
    os.environ.update(
        TUTORGATE_HOME=str(folder / "school-year-seed"),
        DJANGO_SETTINGS_MODULE="tutorproject.settings",
        DATABASE_URL="",
        REDIS_URL="",
        NEO4J_URI="",
        LANGFUSE_PUBLIC_KEY="",
        GENERATOR="null",
        ALLOWED_HOSTS="testserver",
        READING_MODELS="off",
    )
    StandIn().install()
    django.setup()
    from benchmarks.school_year.build import build
    from benchmarks.school_year.timing import School, compare

    if not all(path.exists() for path in paths.values()):
        build(paths)
    schools = [School(path) for path in paths.values()]
    print(" ms, 1×  ms, 10× ratio  queries   page")
    results = []
    for name in schools[0].pages:
        if arguments.only in name:
            results.append(compare(name, schools, arguments.repeats))
            print(results[-1], flush=True)
    missed = sum(result.misses for result in results)
    print(f"{missed} of {len(results)} pages miss.")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
