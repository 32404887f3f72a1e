import json
import socket
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.utils import timezone

from core.jobs import finishing_jobs, run_due
from core.jobs.models import Job
from knowledge import graph
from knowledge.curricula.actions.curricula import carry_concepts, install_starter_curriculum, resolve_concepts
from knowledge.curricula.actions.graph_edits import (
    add_prerequisite,
    copy_curriculum,
    remove_prerequisite,
    save_concept,
)
from knowledge.curricula.actions.graph_import import import_graph
from knowledge.graph_copy import bolt
from knowledge.graph_copy.actions import rebuild_copy
from knowledge.graph_copy.models import GraphCopy
from knowledge.models import Concept, Curriculum, Prerequisite
from tests.knowledge.graphs import build, catch_up, neo4j, paths  # noqa: F401

pytestmark = pytest.mark.xdist_group("bolt")


@pytest.fixture
def pk(neo4j):  # noqa: F811
    keys = build(["ab", "bc"])
    catch_up()
    return keys


def before(concept_pk):
    with graph.session() as session:
        found = paths(graph.get_prerequisites(concept_pk, depth=None))
    return session.store, found


def test_after_any_kind_of_write_sql_answers_until_the_copy_is_rebuilt(pk):
    edge = Prerequisite(prerequisite_id=pk["d"], concept_id=pk["c"])
    edits = [
        (lambda: Prerequisite.objects.bulk_create([edge]), ["cb", "cd", "cba"]),
        (lambda: Concept.objects.filter(pk=pk["b"]).update(code="x"), ["cd", "cx", "cxa"]),
        (lambda: Concept.objects.get(pk=pk["a"]).delete(), ["cd", "cx"]),
        (lambda: connection.cursor().execute("DELETE FROM knowledge_prerequisite"), []),
    ]
    for edit, expected in edits:
        edit()
        assert not Job.objects.filter(status=Job.Status.QUEUED).exists()
        assert before(pk["c"]) == ("sql", expected)
        assert run_due() == 1
        assert before(pk["c"]) == ("neo4j", expected)


def test_every_action_that_edits_the_graph_queues_the_copy(pk, administrator, classroom):
    a, c = Concept.objects.get(pk=pk["a"]), Concept.objects.get(pk=pk["c"])
    edits = [
        lambda: add_prerequisite(a, c, by=administrator),
        lambda: remove_prerequisite(Prerequisite.objects.get(prerequisite=a, concept=c), by=administrator),
        lambda: save_concept(a, by=administrator),
        lambda: copy_curriculum(a.curriculum, by=administrator),
        lambda: resolve_concepts(a.curriculum, ["new"]),
        lambda: carry_concepts(classroom, [a]),
        lambda: import_graph(b"id,name\nx,X", b"prerequisite,concept\n", curriculum_name="Other"),
        install_starter_curriculum,
    ]
    for edit in edits:
        edit()
        assert run_due() == 1
        assert before(pk["b"]) == ("neo4j", ["ba"])


def test_a_command_that_finds_the_copy_behind_brings_it_up_to_date_before_it_ends(pk):
    Prerequisite.objects.filter(concept=pk["b"]).delete()
    with finishing_jobs():
        assert before(pk["c"]) == ("sql", ["cb"])
    assert before(pk["c"]) == ("neo4j", ["cb"])


def test_a_transaction_asks_sql_and_its_rolled_back_edit_leaves_the_copy_in_use(pk):
    with transaction.atomic():
        assert before(pk["b"]) == ("sql", ["ba"])
        Prerequisite.objects.all().delete()
        transaction.set_rollback(True)
    assert before(pk["b"]) == ("neo4j", ["ba"])


@pytest.mark.parametrize("overtaken", [False, True])
def test_a_copy_that_an_edit_passed_on_its_way_is_never_served(pk, overtaken):
    write = bolt.write

    def edit_first(statements):
        bolt.write = write
        Prerequisite.objects.filter(concept=pk["b"]).delete()
        if overtaken:
            rebuild_copy()
        write(statements)

    with patch.object(bolt, "write", edit_first):
        rebuild_copy()
    assert before(pk["c"]) == ("sql", ["cb"])
    run_due()
    assert before(pk["c"]) == ("neo4j", ["cb"])


def test_a_copy_damaged_on_the_server_is_noticed_and_rebuilt(pk):
    for damage in [
        "MATCH (:TutorGateConcept)-[r]->() DELETE r",
        "MATCH (n:TutorGateConcept) DETACH DELETE n",
    ]:
        bolt.write([(damage, {})])
        assert before(pk["c"]) == ("sql", ["cb", "cba"])
        run_due()
        assert before(pk["c"]) == ("neo4j", ["cb", "cba"])


def test_a_session_fetches_nothing_twice(pk, django_assert_num_queries):
    with django_assert_num_queries(1), graph.session():
        graph.get_prerequisites(pk["c"], depth=None)
        with patch.object(bolt, "read", side_effect=AssertionError):
            assert paths(graph.get_prerequisites(pk["b"], depth=None)) == ["ba"]


def test_the_command_replaces_its_own_nodes_and_no_others(pk, capsys):
    bolt.write([("CREATE (:Concept {pk: 0}), (:TutorGateConcept {pk: 0, key: 'k', site: 'other'})", {})])
    call_command("rebuild_graph", "--json")
    assert json.loads(capsys.readouterr().out) == {"concepts": 6, "edges": 2}
    site = {"site": str(GraphCopy.objects.get().site)}
    assert bolt.read("MATCH (n:TutorGateConcept {site: $site}) RETURN count(n) AS n", site) == [{"n": 6}]
    assert bolt.read("MATCH (n {pk: 0}) RETURN count(n) AS n") == [{"n": 2}]


def test_a_silent_server_costs_one_timeout_and_is_used_again_once_it_is_back(
    pk, settings, monkeypatch, administrator, client_for
):
    working, browser = settings.NEO4J_URI, client_for(administrator)
    with socket.create_server(("127.0.0.1", 0)) as silent, monkeypatch.context() as patches:
        settings.NEO4J_URI = f"bolt://127.0.0.1:{silent.getsockname()[1]}"
        patches.setattr(bolt, "READ_SECONDS", 0.2)
        assert before(pk["b"]) == ("sql", ["ba"])
        patches.setattr(bolt, "read", lambda *_: pytest.fail("Asked again"))
        assert before(pk["b"]) == ("sql", ["ba"])
        assert "Neo4j cannot be reached" in browser.get("/admin/").text
        assert run_due() == 0

    settings.NEO4J_URI = working
    GraphCopy.objects.update(failed_at=timezone.now() - timedelta(minutes=1))
    assert before(pk["b"]) == ("sql", ["ba"])
    run_due()
    assert before(pk["b"]) == ("neo4j", ["ba"])
    assert "Neo4j" not in browser.get("/admin/").text


def test_the_home_page_finds_an_outage_that_no_query_has_met(pk, settings, teacher, client_for):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.NEO4J_URI = f"bolt://127.0.0.1:{closed.getsockname()[1]}"
        assert "Neo4j cannot be reached" in client_for(teacher).get("/admin/").text


def test_the_command_names_the_setting_that_is_wrong(pk, settings):
    for name, value, message in [
        ("NEO4J_PASSWORD", "mistyped", "refused the sign-in"),
        ("NEO4J_URI", settings.NEO4J_URI.replace("bolt:", "http:"), "must look like"),
        ("NEO4J_URI", "", "is not set"),
    ]:
        setattr(settings, name, value)
        with pytest.raises(CommandError, match=message):
            call_command("rebuild_graph")
        assert before(pk["b"]) == ("sql", ["ba"])


def test_without_neo4j_edits_queue_nothing(db):
    assert before(build(["ab"])["b"]) == ("sql", ["ba"])
    resolve_concepts(Curriculum.objects.get(name="Test"), ["new"])
    assert not Job.objects.exists()
