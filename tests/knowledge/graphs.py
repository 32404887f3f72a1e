import pytest

from core.jobs import run_due
from knowledge.graph_copy import bolt
from knowledge.graph_copy.actions import request_copy
from knowledge.graph_copy.models import GraphCopy
from knowledge.models import DEFAULT_CURRICULUM, Concept, Curriculum, Prerequisite
from tests.bolt_server import bolt_settings


@pytest.fixture
def neo4j(committing_db, settings, monkeypatch):
    """Queries inside a transaction go to SQL, so these tests commit."""
    monkeypatch.setattr(bolt, "READ_SECONDS", 30)  # A new server's first query is slow on a busy machine.
    Curriculum.objects.exclude(name=DEFAULT_CURRICULUM).delete()
    for name, value in bolt_settings().items():
        setattr(settings, name, value)
    yield
    settings.NEO4J_URI = ""
    GraphCopy.objects.all().delete()


def build(edges, codes="fedcba"):
    """Returns primary keys by id. They fall as the ids rise, so ordering by the wrong one shows."""
    Curriculum.objects.filter(name="Test").delete()
    curriculum = Curriculum.objects.create(name="Test")
    Concept.objects.bulk_create(Concept(curriculum=curriculum, code=code, name=code) for code in codes)
    pk = dict(curriculum.concepts.values_list("code", "pk"))
    Prerequisite.objects.bulk_create(
        Prerequisite(prerequisite_id=pk[first], concept_id=pk[then]) for first, then in dict.fromkeys(edges)
    )
    return pk


def catch_up():
    request_copy()
    run_due()


def paths(found):
    return ["".join(node.code for node in each.path) for each in found]
