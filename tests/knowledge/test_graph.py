import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.actions import import_graph
from knowledge.graph import get_advanced_concepts, get_current_concept, get_prerequisites

pytestmark = pytest.mark.django_db

CODES = "fedcba"


def build(edges):
    concepts = "id,name\n" + "".join(f"{code},Concept {code}\n" for code in CODES)
    rows = "prerequisite,concept\n" + "".join(f"{first},{second}\n" for first, second in edges)
    curriculum = import_graph(concepts.encode(), rows.encode(), replace_edges=True).curriculum
    return dict(curriculum.concepts.values_list("code", "pk"))


def paths(found):
    return ["".join(node.code for node in each.path) for each in found]


def test_each_query_looks_one_step_in_its_own_direction():
    pk = build(["ab", "bc", "fc", "cd", "de", "cc"])
    assert paths(get_prerequisites(pk["c"])) == ["cb", "cf"]
    assert paths(get_current_concept(pk["c"])) == ["c"]
    assert paths(get_advanced_concepts(pk["c"])) == ["cd"]


def test_a_deep_walk_round_a_cycle_ends_and_takes_the_first_of_equal_paths():
    pk = build(["ac", "ab", "bd", "cd", "da"])
    assert paths(get_advanced_concepts(pk["a"], depth=99)) == ["ab", "ac", "abd"]


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(CODES), st.sampled_from(CODES)), max_size=14))
def test_walks_find_the_same_shortest_distances_as_networkx(edges):
    pk, reference = build(edges), networkx.DiGraph(edges)
    reference.add_node("a")
    for query, graph in [(get_advanced_concepts, reference), (get_prerequisites, reference.reverse())]:
        distances = {found.node.code: len(found.path) - 1 for found in query(pk["a"], depth=9)}
        assert distances | {"a": 0} == networkx.single_source_shortest_path_length(graph, "a")
