import pytest
from django.db import connection
from django.template import Context, Template
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from agents.feedback import actions, overview
from agents.models import Feedback, FeedbackPolicy
from classroom.people.actions.classrooms import create_classroom
from core.jobs import Lane, run_due
from core.jobs.queue import claim
from core.jobs.runner import run
from tests.agents.feedback.feedback_support import answer, learner_with_answers

ENGLISH = {"accept-language": "en"}
ADVICE = "Your next step is to practise ‘Adding’"


@pytest.fixture
def learner(classroom):
    return learner_with_answers(classroom)


@pytest.fixture
def post(classroom, teacher, client_for):
    client = client_for(teacher)
    return lambda name, **data: client.post(reverse(f"class-feedback:{name}", args=[classroom.pk]), data)


def report_of(learner):
    template = Template("{% load feedback %}{% printable_feedback learner %}")
    return template.render(Context({"learner": learner}))


def shown_to(learner, client_for):
    """Whether the advice is on the pupil's page, which their printed report must match."""
    on_page = ADVICE in client_for(learner).get(reverse("learner:home")).text
    assert on_page == (ADVICE in report_of(learner))
    return on_page


def test_one_action_writes_for_everyone_with_answers_and_shows_progress(
    learner, classroom, teacher, client_for, post
):
    answer(classroom.learners.create(code="second"), {"c": "111"})
    classroom.learners.create(code="silent")
    client, url = client_for(teacher), reverse("class-feedback:home", args=[classroom.pk])
    post("write")
    assert "0 of 2 done" in client.get(url, headers=ENGLISH).text
    run(claim(Lane.MODEL))
    assert "1 of 2 done" in client.get(url, headers=ENGLISH).text
    run_due()
    page = client.get(url, headers=ENGLISH).text
    assert ADVICE in page
    assert "Writing feedback" not in page
    assert post("write").status_code == 400


def test_the_teacher_reads_the_diagnosis_and_finds_the_trace(learner, classroom, teacher, client_for):
    feedback = actions.write_feedback(learner)
    page = client_for(teacher).get(reverse("class-feedback:learner", args=[classroom.pk, learner.pk])).text
    assert "‘Multiplying’ is still difficult for this learner. They have answered 4 questions." in page
    assert reverse("admin:agents_pipelinetrace_change", args=[feedback.trace_id]) in page
    assert "<i>" not in page


def test_with_approval_a_pupil_sees_only_what_was_approved(learner, client_for, post):
    post("settings", needs_approval="on")
    feedback = actions.write_feedback(learner)
    assert not shown_to(learner, client_for)
    assert "teacher is reading" in client_for(learner).get("/learner/", headers=ENGLISH).text
    post("approve", feedback=feedback.pk)
    assert shown_to(learner, client_for)
    post("withhold", feedback=feedback.pk)
    assert not shown_to(learner, client_for)
    post("settings")
    assert not shown_to(learner, client_for)


def test_approving_leaves_newer_feedback_waiting_until_approval_is_given_up(learner, post):
    post("settings", needs_approval="on")
    read = actions.write_feedback(learner)
    answer(learner, {"m": "0"})
    actions.write_feedback(learner)
    releases = learner.feedback.order_by("pk").values_list("release", flat=True)
    post("approve", feedback=[read.pk])
    assert list(releases.all()) == ["approved", "waiting"]
    post("settings")
    assert list(releases.all()) == ["approved", "shown"]


def test_a_withholding_hides_older_feedback_and_holds_new_until_one_is_approved(learner, client_for, post):
    def write_again():
        answer(learner, {"m": "0"})
        return actions.write_feedback(learner)

    actions.write_feedback(learner)
    post("withhold", feedback=write_again().pk)
    assert not shown_to(learner, client_for)
    held = write_again()
    post("settings")
    assert not shown_to(learner, client_for)
    post("approve", feedback=held.pk)
    assert shown_to(learner, client_for)
    assert write_again().release == "shown"


def test_a_level_that_no_longer_holds_is_flagged_and_left_off_the_report(
    learner, classroom, teacher, client_for
):
    actions.write_feedback(learner)
    client, url = client_for(teacher), reverse("class-feedback:home", args=[classroom.pk])
    mastery = learner.masteries.filter(concept__code="m")
    mastery.update(p_know=0.01)
    assert "A level has changed" not in client.get(url, headers=ENGLISH).text
    assert ADVICE in report_of(learner)
    mastery.update(p_know=0.99)  # As a corrected key leaves it: the same answers, another level.
    assert "A level has changed" in client.get(url, headers=ENGLISH).text
    assert ADVICE not in report_of(learner)
    assert "‘Multiplying’ is still tricky" not in report_of(learner)
    assert "‘Dividing’ is still tricky" in report_of(learner)


def test_more_learners_cost_the_class_page_no_more_queries(learner, classroom, django_assert_num_queries):
    actions.write_feedback(learner)
    with CaptureQueriesContext(connection) as for_one:
        overview.entries_of(classroom)
    second = classroom.learners.create(code="second")
    answer(second, {"c": "111"})
    actions.write_feedback(second)
    with django_assert_num_queries(len(for_one)):
        overview.entries_of(classroom)


def test_another_teacher_can_neither_read_nor_decide(learner, classroom, school, outsider, client_for):
    feedback, client = actions.write_feedback(learner), client_for(outsider)
    hers = create_classroom("6-1", school=school, teachers=[outsider])
    for name in ["write", "approve", "withhold", "settings"]:
        assert client.post(reverse(f"class-feedback:{name}", args=[classroom.pk])).status_code == 404
    assert client.get(reverse("class-feedback:home", args=[classroom.pk])).status_code == 404
    assert client.get(reverse("class-feedback:learner", args=[hers.pk, learner.pk])).status_code == 404
    client.post(reverse("class-feedback:withhold", args=[hers.pk]), {"feedback": feedback.pk})
    assert Feedback.objects.get().release == "shown"
    assert not FeedbackPolicy.objects.exists()
