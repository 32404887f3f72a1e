import numpy as np
import pytest
from django.urls import reverse
from scipy import stats

from research.analysis.statistics.arms import compare
from research.analysis.summaries import summaries_by_arm
from research.consent.actions.decisions import choose_team_rule, record_consent
from tests.research.simulation import Simulation


def measure_of(study, key):
    return next(each for each in summaries_by_arm(study)["measures"] if each["key"] == key)


@pytest.mark.parametrize("sizes", [(2, 2), (4, 4), (3, 6), (7, 2), (6, 6)])
def test_the_interval_and_the_exact_test_agree_with_scipy(sizes):
    rng = np.random.default_rng(sum(sizes))
    treatment, control = (list(rng.integers(0, 12, size) / 10) for size in sizes)
    comparison = compare(treatment, control)
    exact = stats.permutation_test(
        (treatment, control),
        lambda a, b, axis: np.abs(a.mean(axis) - b.mean(axis)).round(9),
        alternative="greater",
        n_resamples=np.inf,
    )
    assert comparison.p_value == pytest.approx(exact.pvalue)
    assert comparison.interval == pytest.approx(
        tuple(stats.ttest_ind(treatment, control).confidence_interval())
    )


@pytest.mark.parametrize(
    ("sizes", "too_few"), [((1, 1), True), ((2, 2), True), ((3, 3), True), ((3, 4), False), ((4, 4), False)]
)
def test_the_smallest_possible_p_is_what_the_clearest_data_gives(sizes, too_few):
    comparison = compare([100.0 + i for i in range(sizes[0])], [float(i) for i in range(sizes[1])])
    assert comparison.p_value == pytest.approx(comparison.smallest_possible_p)
    assert comparison.too_few_to_test is too_few


def test_what_cannot_be_estimated_is_none():
    assert compare([1.0], []).difference is None
    assert compare([1.0, 1.0], [0.0, 0.0]).interval is None
    assert compare([2.0] * 4, [2.0] * 4).p_value == 1


def test_a_large_study_is_tested_on_seeded_draws():
    treatment, control = (list(np.random.default_rng(seed).normal(seed / 2, size=15)) for seed in (1, 0))
    comparison = compare(treatment, control)
    assert not comparison.is_exact
    assert comparison == compare(treatment, control)
    assert comparison.p_value == pytest.approx(stats.ttest_ind(treatment, control).pvalue, abs=0.01)


def test_each_classroom_weighs_the_same_however_many_teams_wrote(study, teacher, researcher, client_for):
    simulation = Simulation(study, teacher)
    for name, arm, lengths in [
        ("T1", "treatment", [10, 30]),
        ("T2", "treatment", [50]),
        ("C1", "control", [5]),
    ]:
        run = simulation.open(simulation.enrol(name, arm))
        for team, length in enumerate(lengths, start=1):
            simulation.submit(run, team, "가" * length)
    simulation.submit(simulation.open(simulation.enrol("Trial", is_rehearsal=True)))
    # Only control classrooms do lesson 6 as a gated loop.
    simulation.submit(simulation.open(run.classroom, lesson=6))

    summary = measure_of(study, "last_prompt_length")
    assert [arm["mean"] for arm in summary["arms"]] == [35, 5]
    assert (summary["difference"], summary["too_few_to_test"], summary["p_value"]) == (30, True, None)
    url = reverse("fidelity:arms", args=[study.pk])
    page = client_for(researcher).get(url, headers={"Accept-Language": "en"}).text
    assert "p cannot fall below 0.33" in page
    assert "p =" not in page


def test_a_decliners_team_counts_as_the_studys_rule_says(study, teacher):
    simulation = Simulation(study, teacher)
    run = simulation.open(simulation.enrol("T1"))
    simulation.submit(run, 1)
    record_consent(simulation.submit(run, 2).team.memberships.first().learner, "declined", by=teacher)

    def teams_in(key):
        return measure_of(study, key)["arms"][0]["classrooms"][0]["n"]

    assert (teams_in("versions"), teams_in("last_prompt_length")) == (2, 1)
    choose_team_rule(study, "leave_out", by=teacher)
    assert teams_in("versions") == 1
