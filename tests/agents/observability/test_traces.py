from decimal import Decimal

import pytest
from django.urls import reverse

from agents import observability
from agents.calls.actions.caps import set_daily_cap
from agents.calls.ledger import OverCap, call_model
from agents.feedback.actions import write_feedback
from agents.models import Delivery, PipelineTrace, Purpose, TraceRating
from core.jobs.models import Job
from core.live.revisions import revision_of
from tests.agents.feedback.feedback_support import learner_with_answers


def page_of(trace):
    return reverse("admin:agents_pipelinetrace_change", args=[trace.pk])


def rate(client, trace, **fields):
    return client.post(reverse("traces:rate", args=[trace.pk]), fields)


def test_a_trace_keeps_its_steps_in_order_with_their_calls(traced):
    trace = PipelineTrace.objects.get(pk=traced().pk)
    steps = list(trace.steps.all())
    assert [(step.name, step.cost) for step in steps] == [
        ("run_bkt", None),
        ("diagnose", Decimal("0.00014")),
        ("recommend", Decimal("0.00014")),
    ]
    assert (steps[0].input, steps[0].output) == ({"attempts": 4}, {"p_know": 0.25})
    assert steps[2].output == steps[2].calls.get().reply
    assert trace.output == ["Practise halves."]
    assert trace.latency_ms >= sum(step.latency_ms for step in steps) > 0


def test_without_langfuse_nothing_is_queued(traced):
    assert traced().delivery == Delivery.LOCAL
    assert not Job.objects.exists()


def test_a_trace_without_calls_takes_three_statements(classroom, django_assert_num_queries):
    savepoints = 2
    with django_assert_num_queries(3 + savepoints), observability.trace("run", classroom=classroom):
        for name in "abc":
            with observability.step(name):
                pass


def test_steps_in_langgraph_nodes_find_their_trace(classroom, model):
    from langgraph.graph import START, StateGraph

    def node(state):
        with observability.step("recommend"):
            return {"call": call_model(Purpose.FEEDBACK, "Hello", classroom=classroom)}

    graph = StateGraph(dict).add_node(node).add_edge(START, "node").compile()
    with observability.trace("run", classroom=classroom) as run:
        call = graph.invoke({})["call"]
    assert call.step == run.record.steps.get()
    assert call_model(Purpose.FEEDBACK, "Hello", classroom=classroom).step is None


def test_a_failed_run_is_kept_with_the_kind_of_error_and_not_its_words(classroom):
    with pytest.raises(KeyError), observability.trace("run", classroom=classroom), observability.step("one"):
        raise KeyError("what a pupil typed")
    trace = PipelineTrace.objects.get()
    assert (trace.error, trace.steps.get().error) == ("KeyError", "KeyError")


def test_a_step_that_the_daily_cap_stops_is_kept(classroom, traced):
    set_daily_cap(classroom, calls=1, cost=Decimal(1), by=None)
    with pytest.raises(OverCap):
        traced()
    assert [step.error for step in PipelineTrace.objects.get().steps.all()] == ["", "", "OverCap"]


def test_the_admin_shows_steps_values_latency_and_cost(traced, teacher, client_for):
    trace, client = traced("<b>분수</b>"), client_for(teacher)
    page = client.get(page_of(trace)).text
    for expected in ["run_bkt", "recommend", "p_know", "&lt;b&gt;분수", " ms", "$0.00014", "$0.00028"]:
        assert expected in page
    assert "$0.00028" in client.get(reverse("admin:agents_pipelinetrace_changelist")).text
    call = trace.steps.last().calls.get()
    assert page_of(trace) in client.get(reverse("admin:agents_modelcall_change", args=[call.pk])).text


def test_a_learners_traces_are_found_by_her_code(traced, classroom, teacher, client_for):
    learner, _other = learner_with_answers(classroom), traced()
    trace, client = write_feedback(learner).trace, client_for(teacher)
    found = client.get(reverse("admin:agents_pipelinetrace_changelist"), {"q": learner.code})
    assert list(found.context["cl"].result_list) == [trace]
    assert learner.code in client.get(page_of(trace)).text


def test_a_trace_that_is_still_running_can_be_opened(classroom, model, teacher, client_for):
    with observability.trace("run", classroom=classroom) as run, observability.step("one"):
        call_model(Purpose.FEEDBACK, "Hello", classroom=classroom)
        assert "Unfinished" in client_for(teacher).get(page_of(run.record)).text


def test_only_its_own_teachers_see_or_rate_a_trace(traced, outsider, team, client_for):
    trace, client = traced(), client_for(outsider)
    assert client.get(page_of(trace)).status_code == 302
    assert not client.get(reverse("admin:agents_pipelinetrace_changelist")).context["cl"].result_list
    assert rate(client, trace, helpful="yes").status_code == 404
    assert "login" in rate(client_for(team), trace, helpful="yes").url
    assert not TraceRating.objects.exists()


def test_rating_again_replaces_only_ones_own_rating(traced, teacher, administrator, client_for):
    trace, client = traced(), client_for(teacher)
    rate(client_for(administrator), trace, helpful="yes", comment="Clear enough")
    rate(client, trace, helpful="yes")
    rate(client, trace, helpful="no", comment="너무 길어요")
    assert set(trace.ratings.values_list("teacher", "helpful")) == {
        (administrator.pk, True),
        (teacher.pk, False),
    }
    page = client.get(page_of(trace)).text
    assert "너무 길어요</textarea>" in page
    assert 'value="no" aria-pressed="true"' in page
    assert "Clear enough" in page


def test_a_live_page_hears_of_a_rating(traced, classroom, teacher, client_for):
    url, before = reverse("traces:rate", args=[traced().pk]), revision_of(classroom.topic)
    response = client_for(teacher).post(url, {"helpful": "yes"}, headers={"Accept": "application/json"})
    assert response.status_code == 204
    assert revision_of(classroom.topic) != before


@pytest.mark.parametrize("page", ["//elsewhere.invalid/", "https://elsewhere.invalid/", "health", ""])
def test_a_plain_post_returns_only_to_a_page_of_ours(traced, teacher, client_for, page):
    trace, client = traced(), client_for(teacher)
    assert rate(client, trace, helpful="yes", next="/admin/?a=1").url == "/admin/?a=1"
    assert rate(client, trace, helpful="yes", next=page).url == page_of(trace)


@pytest.mark.parametrize("fields", [{}, {"helpful": "maybe"}, {"helpful": "no", "comment": "x" * 2001}])
def test_a_bad_rating_is_refused_and_the_earlier_one_stays(traced, teacher, client_for, fields):
    trace, client = traced(), client_for(teacher)
    rate(client, trace, helpful="yes")
    assert rate(client, trace, **fields).status_code == 400
    assert trace.ratings.get().helpful
