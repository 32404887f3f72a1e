import uuid
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists
from django.utils import timezone
from django.utils.translation import gettext as _

from core.errors import Refusal
from core.jobs import Lane, collecting_jobs, enqueue
from core.jobs.models import Job
from core.jobs.queue import collected, open_jobs
from knowledge.graph_copy import bolt, cypher
from knowledge.graph_copy.models import GraphChange, GraphCopy, Problem
from knowledge.graph_copy.triggers import install_triggers
from knowledge.models import Concept, Prerequisite

RETRY_AFTER = timedelta(seconds=30)
ROWS_PER_STATEMENT = 1000
COPY_JOB = "knowledge.copy_graph"
COPY_LANE = Lane.MIRRORS


@dataclass(frozen=True)
class Copied:
    concepts: int
    edges: int


@transaction.atomic
def start_following() -> None:
    """Install the triggers and mark the copy stale, as `migrate` may have changed the graph unnoticed."""
    install_triggers()
    GraphChange.objects.all().delete()
    GraphChange.objects.create()
    if bolt.is_configured():
        enqueue(COPY_JOB, COPY_LANE, {}, once=True)


def copy_after_edit() -> None:
    """Queue a copy from a transaction that edits the graph. Otherwise the next query queues one."""
    # Not `once`, which locks the waiting job's row, and would make two editors wait for each other.
    waiting = Job.objects.filter(name=COPY_JOB, lane=COPY_LANE, status=Job.Status.QUEUED)
    if bolt.is_configured() and not waiting.exists():
        with collecting_jobs():  # Hide the job from the caller, so an import does not wait for Neo4j.
            enqueue(COPY_JOB, COPY_LANE, {})


def up_to_date_copy() -> GraphCopy | None:
    return GraphCopy.objects.filter(~Exists(GraphChange.objects.all()), is_complete=True).first()


def request_copy() -> None:
    """Queue the copy job, unless one is pending or Neo4j failed recently."""
    resting = GraphCopy.objects.filter(failed_at__gt=timezone.now() - RETRY_AFTER)
    if not bolt.is_configured() or resting.exists():
        return
    # A command takes over a waiting job, since there may be no server to run it.
    if collected.get() is not None or not open_jobs().filter(name=COPY_JOB).exists():
        enqueue(COPY_JOB, COPY_LANE, {}, once=True)


def withdraw(copy: GraphCopy, problem: Problem | None = None) -> None:
    """Mark the copy unusable until it is rebuilt, so that an outage costs only one timeout."""
    GraphCopy.objects.filter(version=copy.version).update(
        is_complete=False, problem=problem or "", failed_at=timezone.now() if problem else None
    )


def check_copy() -> bool:
    """Whether Neo4j would answer now. This finds an outage that no query has met yet."""
    if not (copy := up_to_date_copy()):
        request_copy()
        return False
    try:
        bolt.read(cypher.PING)
    except bolt.Unavailable as failure:
        withdraw(copy, failure.problem)
        return False
    return True


def rebuild_copy() -> Copied:
    """Replace this installation's nodes. Of two rebuilds at once, only the later one is trusted."""
    if not bolt.is_configured():
        raise Refusal(_("NEO4J_URI is not set, so there is no copy to rebuild."))
    afresh = {"version": uuid.uuid4(), "is_complete": False}
    copy = GraphCopy.objects.update_or_create(pk=1, defaults=afresh)[0]
    # Read before the graph: an edit made from here on leaves a change that this rebuild does not clear.
    changes = list(GraphChange.objects.values_list("pk", flat=True))
    try:
        bolt.read(cypher.PING, patient=True)
        copied = _write(copy)
    except bolt.Unavailable as failure:
        withdraw(copy, failure.problem)
        raise
    with transaction.atomic():
        if GraphCopy.objects.filter(version=copy.version).update(
            is_complete=True, problem="", failed_at=None
        ):
            GraphChange.objects.filter(pk__in=changes).delete()
    return copied


def _write(copy: GraphCopy) -> Copied:
    version, site = copy.version, str(copy.site)
    pairs = list(Prerequisite.objects.values_list("prerequisite", "concept"))
    edges_out, edges_in = Counter(first for first, _then in pairs), Counter(then for _first, then in pairs)
    concepts: list[dict[str, Any]] = [
        {
            **row,
            "key": cypher.key(version, row["pk"]),
            "edges_in": edges_in[row["pk"]],
            "edges_out": edges_out[row["pk"]],
        }
        for row in Concept.objects.values("pk", "curriculum", "code", "name", "name_en")
    ]
    edges = [
        {"prerequisite": cypher.key(version, first), "concept": cypher.key(version, then)}
        for first, then in pairs
    ]
    for constraint in cypher.CONSTRAINTS:  # Neo4j keeps changes of schema and of data apart.
        bolt.write([(constraint, {})])
    bolt.write(
        [
            (cypher.LOCK, {"site": site, "version": str(version)}),
            (cypher.CLEAR, {"site": site}),
            *((cypher.ADD_CONCEPTS, {"site": site, "rows": rows}) for rows in _batches(concepts)),
            *((cypher.ADD_EDGES, {"rows": rows}) for rows in _batches(edges)),
        ]
    )
    return Copied(len(concepts), len(edges))


def _batches(rows: list[bolt.Row]) -> list[list[bolt.Row]]:
    return [rows[start : start + ROWS_PER_STATEMENT] for start in range(0, len(rows), ROWS_PER_STATEMENT)]
