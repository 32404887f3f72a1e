"""The contract of the three queries, which every store must keep."""

from itertools import product

import networkx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from knowledge import graph
from knowledge.graph import get_advanced_concepts, get_current_concept, get_prerequisites
from knowledge.models import Concept, Curriculum
from tests.knowledge.graphs import build, catch_up, neo4j, paths  # noqa: F401

pytestmark = [pytest.mark.django_db, pytest.mark.xdist_group("bolt")]

CODES = "fedcba"
AWKWARD = ["'}) DETACH DELETE n //", '"$key"', r"\frac{1}{2}\u0041", "분수", "😀", "ｚ", "#1:0", "2026-03-02"]
AWKWARD += ["10", "9", "009", "null", "Z", "a", " a\n`b`", "[1, 2]", "가" * 255]


@pytest.fixture(
    params=["sql", "sql snapshot", pytest.param("neo4j", marks=pytest.mark.django_db(transaction=True))]
)
def ask(request):
    """Runs a query, and fails unless the store under test is the one that answered."""
    if request.param == "neo4j":
        request.getfixturevalue("neo4j")

    def in_session(query, pk, **options):
        if request.param == "neo4j":
            catch_up()
        with graph.session() as session:
            found = query(pk, **options)
        assert session.store == request.param.split()[0]
        return found

    return (lambda query, pk, **options: query(pk, **options)) if request.param == "sql" else in_session


def test_each_query_looks_one_step_in_its_own_direction_and_ignores_self_loops(ask):
    pk = build(["ab", "bc", "fc", "cd", "de", "cc"])
    assert paths(ask(get_prerequisites, pk["c"])) == ["cb", "cf"]
    assert paths(ask(get_current_concept, pk["c"])) == ["c"]
    assert paths(ask(get_advanced_concepts, pk["c"])) == ["cd"]
    assert ask(get_prerequisites, pk["a"]) == ask(get_advanced_concepts, pk["e"]) == []
    for query in (get_prerequisites, get_current_concept, get_advanced_concepts):
        assert ask(query, max(pk.values()) + 1) == []


def test_a_walk_round_a_cycle_ends_and_takes_the_first_of_equal_paths(ask):
    pk = build(["ac", "ab", "be", "cd", "df", "ef", "fa"])
    everything = ["ab", "ac", "acd", "abe", "abef"]
    assert paths(ask(get_advanced_concepts, pk["a"], depth=None)) == everything
    assert paths(ask(get_advanced_concepts, pk["a"], depth=2)) == everything[:4]
    assert ask(get_advanced_concepts, pk["a"], depth=0) == []
    assert paths(ask(get_prerequisites, pk["a"], depth=None)) == ["af", "afd", "afe", "afeb", "afdc"]


def test_a_graph_where_everything_needs_everything_is_walked_without_listing_its_paths(ask):
    codes = [f"{number:02}" for number in range(25)]
    pk = build(product(codes, codes), codes)
    assert paths(ask(get_prerequisites, pk["00"], depth=None)) == [f"00{code}" for code in codes[1:]]


def test_awkward_ids_and_names_come_back_unchanged_in_code_point_order(ask):
    pk = build([(code, "end") for code in AWKWARD], [*AWKWARD, "end"])
    Concept.objects.filter(pk=pk["분수"]).update(name_en="Fractions")
    assert [found.node for found in ask(get_prerequisites, pk["end"])] == [
        graph.Node(pk[code], code, code, "Fractions" if code == "분수" else "") for code in sorted(AWKWARD)
    ]


@settings(
    derandomize=True,
    max_examples=15,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.tuples(st.sampled_from(CODES), st.sampled_from(CODES)), min_size=4, max_size=14))
def test_walks_find_the_first_of_the_shortest_paths_that_networkx_finds(ask, edges):
    pk, reference = build(edges), networkx.DiGraph(edges)
    reference.add_node("a")
    for query, way in [(get_advanced_concepts, reference), (get_prerequisites, reference.reverse())]:
        ends = networkx.descendants(way, "a")
        best = ["".join(min(networkx.all_shortest_paths(way, "a", end))) for end in ends]
        assert paths(ask(query, pk["a"], depth=None)) == sorted(best, key=lambda path: (len(path), path[-1]))


def test_a_session_reads_a_curriculum_once_and_keeps_that_view(django_assert_num_queries):
    pk = build(["ab", "bc", "cd"])
    with graph.session() as outer:
        with django_assert_num_queries(1), graph.session() as inner:
            for each in pk.values():
                get_prerequisites(each, depth=None)
        Curriculum.objects.filter(name="Test").delete()
        assert paths(get_advanced_concepts(pk["a"])) == ["ab"]
    assert inner is outer
    assert get_advanced_concepts(pk["a"]) == []
