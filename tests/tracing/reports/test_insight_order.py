import networkx
from hypothesis import given, settings
from hypothesis import strategies as st

from classroom.models import Learner
from tracing.models import Level
from tracing.next_steps.course import direct_prerequisites
from tracing.next_steps.record import Record
from tracing.next_steps.rule import Rule
from tracing.reports.layers import arrange
from tracing.reports.needs import Need, causes_among, suggest_groups
from tracing.reports.selectors import Graph, Node, Standing

CONCEPTS = tuple(range(8))
concepts = st.sampled_from(CONCEPTS)
edge_lists = st.lists(st.tuples(concepts, concepts), max_size=14, unique=True).map(tuple)
seeded = settings(derandomize=True, deadline=None, max_examples=60)


def need(number, low_concepts, edges):
    graph = Graph({pk: Node(pk, str(pk), str(pk), "") for pk in CONCEPTS}, edges)
    low = [Standing(graph.concepts[pk], 3, 0.1, Level.LOW) for pk in sorted(low_concepts)]
    rule = Rule(direct_prerequisites(edges).__getitem__, Record(dict.fromkeys(low_concepts, Level.LOW)))
    return Need(Learner(pk=number), low, causes_among(low, graph, rule))


@seeded
@given(edge_lists)
def test_a_concept_comes_after_all_that_it_builds_on_except_in_a_cycle(edges):
    layers, graph = arrange(CONCEPTS, edges), networkx.DiGraph(edges)
    graph.add_nodes_from(CONCEPTS)
    layer_of = {concept: number for number, layer in enumerate(layers.layers) for concept in layer}
    for first in CONCEPTS:
        for second in CONCEPTS:
            is_earlier = networkx.has_path(graph, first, second) and not networkx.has_path(
                graph, second, first
            )
            assert not is_earlier or layer_of[first] < layer_of[second]


@seeded
@given(edge_lists, st.lists(st.sets(concepts, min_size=1, max_size=3), max_size=30))
def test_groups_hold_two_to_five_who_are_ready_and_nobody_twice(edges, weaknesses):
    layers = arrange(CONCEPTS, edges)
    needs = [need(number, low, edges) for number, low in enumerate(weaknesses)]
    groups = suggest_groups(needs, layers)
    placed = [learner.pk for group in groups for learner in group.learners]
    assert all(each.causes for each in needs)
    assert len(placed) == len(set(placed))
    for group in groups:
        assert 2 <= len(group.learners) <= 5
        start = group.concept.pk
        before = {first for first, second in edges if second == start != first}
        for low in (weaknesses[learner.pk] for learner in group.learners):
            if start in low:
                assert before <= low  # Only in a cycle does she start above a weak prerequisite.
                assert not before or networkx.find_cycle(networkx.DiGraph(edges), start)
            else:
                assert any((start, concept) in edges for concept in low)
    left_out = [cause.concept for each in needs if each.learner.pk not in placed for cause in each.causes]
    assert len(left_out) == len(set(left_out))


def test_six_with_one_root_cause_make_two_threes_on_that_cause():
    edges = ((0, 1), (1, 2))
    groups = suggest_groups([need(number, {0, 1, 2}, edges) for number in range(6)], arrange(CONCEPTS, edges))
    assert [(group.concept.pk, len(group.learners)) for group in groups] == [(0, 3), (0, 3)]
