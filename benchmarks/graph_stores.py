"""Whether SQL and a Bolt server give the same answers for every concept of a graph, and how fast.

    python benchmarks/graph_stores.py FOLDER [FOLDER ...]

A folder holds concepts.csv, and either edges.csv or AI-Hub's knowledge_space.csv. Runs on a temporary SQLite
database and the tests' own Bolt server. Exits with 1 if any answer differs.
"""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import django
from django.core.management import call_command
from django.test import override_settings

sys.path.insert(0, str(Path(__file__).parent.parent))


def load(folder: Path) -> list[int]:
    from knowledge.curricula.actions.graph_import import import_graph
    from knowledge.models import Curriculum

    if (folder / "edges.csv").exists():
        edges = (folder / "edges.csv").read_bytes()
    else:
        edges = (folder / "knowledge_space.csv").read_bytes()
        edges = edges.replace(b"to_concept_id", b"prerequisite", 1).replace(b"from_concept_id", b"concept", 1)
    Curriculum.objects.all().delete()
    report = import_graph((folder / "concepts.csv").read_bytes(), edges, curriculum_name=folder.name)
    print(f"{folder.name}: {report.concepts} concepts, {report.edges} edges, {len(report.cycles)} cycles")
    return list(report.curriculum.concepts.values_list("pk", flat=True))


def ask_all(query: Callable[[int], list], pks: list[int], store: str) -> tuple[list[list], float]:
    from knowledge import graph

    started = time.perf_counter()
    with graph.session() as session:
        answers = [query(pk) for pk in pks]
    if session.store != store:
        sys.exit(f"{session.store} answered instead of {store}.")
    return answers, time.perf_counter() - started


def median_ms_alone(query: Callable[[int], list], pks: list[int]) -> float:
    """Outside a session, for a hundred concepts or so."""
    seconds = []
    for pk in pks[:: max(1, len(pks) // 100)]:
        started = time.perf_counter()
        query(pk)
        seconds.append(time.perf_counter() - started)
    return 1000 * statistics.median(seconds)


def compare(folder: Path) -> int:
    from knowledge import graph
    from knowledge.graph_copy.actions import rebuild_copy
    from tests.bolt_server import bolt_settings

    pks, with_bolt = load(folder), override_settings(**bolt_settings())
    with with_bolt:
        started = time.perf_counter()
        rebuild_copy()
        print(f"  copied in {time.perf_counter() - started:.1f} s")
    queries = {
        "current concept": graph.get_current_concept,
        "prerequisites": graph.get_prerequisites,
        "advanced concepts": graph.get_advanced_concepts,
        "prerequisites, all the way": partial(graph.get_prerequisites, depth=None),
        "advanced concepts, all the way": partial(graph.get_advanced_concepts, depth=None),
    }
    differences = 0
    for name, query in queries.items():
        (sql, sql_seconds), sql_ms = ask_all(query, pks, "sql"), median_ms_alone(query, pks)
        with with_bolt:
            bolt_ms, (bolt, bolt_seconds) = median_ms_alone(query, pks), ask_all(query, pks, "neo4j")
        same = sum(ours == theirs for ours, theirs in zip(sql, bolt, strict=True))
        differences += len(pks) - same
        print(
            f"  {name}: {same}/{len(pks)} the same, {sum(map(len, sql))} paths; "
            f"all in one session: SQL {sql_seconds:.2f} s, Bolt {bolt_seconds:.2f} s; "
            f"one alone (median): SQL {sql_ms:.1f} ms, Bolt {bolt_ms:.1f} ms"
        )
    return differences


def main(folders: list[str]) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="tutorproject.settings",
            TUTORGATE_HOME=home,
            TUTORGATE_IGNORE_ENV_FILES="1",
            DATABASE_URL="",
            NEO4J_URI="",
        )
        django.setup()
        call_command("migrate", verbosity=0)
        sys.exit(1 if sum(compare(Path(folder)) for folder in folders) else 0)


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
