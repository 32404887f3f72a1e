from hypothesis import given, settings
from hypothesis import strategies as st

from tracing.practice.sequencing import Sequencer, Standing

# 1 → 2 → (3, which has no questions) → 4 → 5, and 6 on its own.
CHAIN = Sequencer([1, 2, 4, 5, 6], [(1, 2), (2, 3), (3, 4), (4, 5)])


def test_with_no_goal_practice_starts_at_the_roots_and_follows_mastery():
    assert [CHAIN.next_concept(Standing(mastered=done)) for done in [(), {1}, {1, 2}]] == [1, 2, 4]


def test_a_goal_is_tried_before_its_untested_prerequisites():
    assert CHAIN.next_concept(Standing(), goals=[4]) == 4


def test_a_weak_goal_steps_back_until_the_ground_is_firm_and_then_returns():
    standings = [Standing(weak={4}), Standing(weak={4, 2}), Standing(weak={4, 2}, mastered={1})]
    assert [CHAIN.next_concept(standing, goals=[4]) for standing in standings] == [2, 1, 2]
    assert CHAIN.next_concept(Standing(weak={4}, mastered={2}), goals=[4]) == 4


def test_a_mastered_goal_leads_on_rather_than_back():
    assert CHAIN.next_concept(Standing(mastered={4}), goals=[4]) == 5


def test_nobody_is_kept_on_one_concept_for_ever():
    assert CHAIN.next_concept(Standing(weak={1}, recent=[1] * 6), goals=[1]) == 6


def test_when_all_is_mastered_the_least_sure_is_revised():
    p_know = {1: 0.99, 2: 0.9, 4: 0.86, 5: 0.9, 6: 0.9}
    assert CHAIN.next_concept(Standing(mastered=set(p_know), p_know=p_know)) == 4


nodes = st.integers(0, 7)


@settings(derandomize=True, deadline=None)
@given(
    st.sets(nodes, min_size=1),
    st.lists(st.tuples(nodes, nodes)),
    st.sets(nodes),
    st.sets(nodes),
    st.lists(nodes),
)
def test_any_graph_cycles_included_gives_a_concept_that_has_questions(concepts, edges, mastered, weak, goals):
    standing = Standing(mastered=mastered, weak=weak - mastered, recent=goals)
    assert Sequencer(sorted(concepts), edges).next_concept(standing, goals) in concepts


def test_a_mastered_goal_comes_back_for_revision():
    assert CHAIN.next_concept(Standing(mastered={4}, recent=[5, 5, 4]), goals=[4]) == 5
    assert CHAIN.next_concept(Standing(mastered={4}, recent=[5, 5, 5, 4]), goals=[4]) == 4


def test_the_break_from_a_stubborn_goal_checks_its_prerequisite():
    assert CHAIN.next_concept(Standing(mastered={2}, weak={4}, recent=[4] * 6), goals=[4]) == 2


def test_a_known_weakness_comes_before_new_ground():
    assert CHAIN.next_concept(Standing(mastered={4}, weak={6}), goals=[4]) == 6
