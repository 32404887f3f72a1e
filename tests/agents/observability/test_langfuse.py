import hashlib
import threading
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone
from opentelemetry import trace as opentelemetry

from agents.calls.actions.system_prompts import add_version
from agents.calls.system_prompts import current_system_prompt, shipped_prompt
from agents.feedback.actions import write_feedback
from agents.models import Delivery, ModelCall, PipelineTrace, Purpose
from agents.observability import client, outbox
from agents.observability.actions import rate
from classroom.models import Learner
from classroom.safety.actions.redaction import redact
from core.errors import Conflict
from core.jobs import finishing_jobs, run_due
from core.jobs.models import Job
from core.jobs.queue import claim
from tests.agents.feedback.feedback_support import learner_with_answers


def a_minute_later():
    outbox.exchanges().update(not_before=timezone.now())
    run_due()


def register_prompts(*arguments):
    printed = StringIO()
    call_command("register_prompts", *arguments, stdout=printed)
    return printed.getvalue()


def test_a_trace_goes_out_with_its_steps_and_generations(langfuse, traced):
    trace = traced()
    run_due()
    root, generation = langfuse.span("tutor_pipeline"), langfuse.span("feedback")
    assert {span.trace_id for span in langfuse.spans} == {trace.uuid.hex}
    assert root.parent_id == ""
    steps = [span.name for span in langfuse.spans if span.parent_id == root.id]
    assert steps == ["run_bkt", "diagnose", "recommend"]
    assert (root.observed("input"), root.observed("output")) == ({"evidence": "분수"}, ["Practise halves."])
    assert langfuse.span("run_bkt").observed("output") == {"p_know": 0.25}

    assert generation.parent_id == langfuse.span("recommend").id
    assert generation.attributes["langfuse.observation.type"] == "generation"
    assert generation.attributes["langfuse.observation.model.name"] == "loopback-2026-01"
    assert generation.observed("input")[1] == {"role": "user", "content": "분수"}
    assert generation.observed("usage_details") == {"input": 100, "output": 20}
    assert generation.observed("cost_details") == {"total": 0.00014}


def test_real_feedback_goes_out_whole_and_without_its_learners_code(langfuse, classroom, model):
    learner = learner_with_answers(classroom)
    feedback = write_feedback(learner)
    run_due()
    root = langfuse.span("tutor_pipeline")
    steps = [span for span in langfuse.spans if span.parent_id == root.id]
    assert root.trace_id == feedback.trace.uuid.hex
    assert [step.name for step in steps] == ["run_bkt", "diagnose", "recommend"]
    assert all(step.observed("input") and step.observed("output") for step in steps)
    assert (
        sum(span.parent_id in {steps[1].id, steps[2].id} for span in langfuse.spans)
        == len(model.requests)
        > 0
    )
    assert learner.code.encode() not in b"".join(langfuse.bodies)


def test_spans_carry_the_times_of_the_run_and_not_of_the_sending(langfuse, traced):
    trace = traced()
    run_due()
    for row in [trace, *trace.steps.all()]:
        span = langfuse.span(row.name)
        assert span.start_ns / 1e9 == pytest.approx(row.started_at.timestamp(), abs=1e-5, rel=0)
        assert span.milliseconds == pytest.approx(row.latency_ms)


def test_a_failed_call_is_marked_as_an_error(langfuse, traced, model):
    model.will_reply("Down", status=503)
    traced()
    run_due()
    assert langfuse.span("diagnosis").attributes["langfuse.observation.status_message"] == "unavailable"
    assert "langfuse.observation.level" not in langfuse.span("feedback").attributes


def test_no_learner_code_goes_out(langfuse, traced, classroom, teacher):
    for code in ["KX-42", "7", "5103"]:
        Learner.objects.create(classroom=classroom, code=code)
    trace = traced({"learner": "7", "note": "KX-42: 7 attempts, 0.5103"})
    rate(trace, helpful=False, comment="kx-42에게도 5103번에게도 어려워요", by=teacher)
    run_due()
    assert langfuse.span("diagnose").observed("input") == {
        "learner": "[learner]",
        "note": "[learner]: 7 attempts, 0.5103",
    }
    assert [score["comment"] for score in langfuse.scores.values()] == [
        "[learner]에게도 [learner]번에게도 어려워요"
    ]
    assert b"kx-42" not in b"".join(langfuse.bodies).lower()


def test_a_changed_rating_replaces_its_score(langfuse, traced, teacher):
    trace = traced()
    for helpful in [True, False]:
        rate(trace, helpful=helpful, by=teacher)
        run_due()
        (score,) = langfuse.scores.values()
        assert (score["traceId"], score["name"]) == (trace.uuid.hex, "teacher_rating")
        assert (score["value"], score["dataType"]) == (helpful, "BOOLEAN")
    assert len(langfuse.spans) == 6


def test_a_rating_changed_while_it_is_being_sent_goes_out_too(langfuse, traced, teacher, monkeypatch):
    trace, send = traced(), client.Langfuse.send_rating

    def send_while_she_changes_her_mind(self, rating):
        if rating.helpful:
            rate(trace, helpful=False, by=teacher)
        return send(self, rating)

    monkeypatch.setattr(client.Langfuse, "send_rating", send_while_she_changes_her_mind)
    rate(trace, helpful=True, by=teacher)
    run_due()
    a_minute_later()
    assert [score["value"] for score in langfuse.scores.values()] == [0]


@pytest.mark.parametrize("missing", ["base_url", "public_key", "secret_key"])
def test_nothing_goes_out_unless_all_three_are_set(
    langfuse, traced, settings, administrator, client_for, missing
):
    settings.LANGFUSE = {**settings.LANGFUSE, missing: ""}
    rate(traced(), helpful=True, by=administrator)
    assert "Langfuse is off until" in client_for(administrator).get("/admin/").text
    with pytest.raises(CommandError, match="Langfuse is off until"):
        register_prompts()
    assert (run_due(), langfuse.bodies) == (0, [])


def test_runs_pages_and_ratings_never_contact_langfuse(langfuse, traced, teacher, client_for):
    langfuse.answering.clear()
    trace, browser = traced(), client_for(teacher)
    browser.post(reverse("traces:rate", args=[trace.pk]), {"helpful": "yes"}, follow=True)
    browser.get("/admin/")
    assert (langfuse.bodies, trace.ratings.count(), outbox.exchanges().count()) == ([], 1, 1)


@pytest.mark.parametrize(
    ("reply", "notice"),
    [
        ((503, b"Down"), "cannot be reached"),
        ((429, {}), "cannot be reached"),
        ((401, {}), "refuses the keys"),
        ((200, b"<html>Sign in to the Wi-Fi</html>"), "does not answer as Langfuse does"),
        ((200, {"hello": "world"}), "does not answer as Langfuse does"),
        ((404, {}), "does not answer as Langfuse does"),
    ],
)
def test_an_outage_is_announced_and_loses_nothing(langfuse, traced, teacher, client_for, reply, notice):
    langfuse.interfere = lambda path, body: reply
    rate(traced(), helpful=True, by=teacher)
    for _ in range(12):
        a_minute_later()
    assert notice in client_for(teacher).get("/admin/").text
    assert Job.objects.count() == 2

    langfuse.interfere = lambda path, body: None
    a_minute_later()
    assert (len(langfuse.spans), len(langfuse.scores)) == (6, 1)
    assert notice not in client_for(teacher).get("/admin/").text


def test_a_hanging_server_is_given_up_on_and_not_asked_for_each_trace(langfuse, traced, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 0.05)
    langfuse.answering.clear()
    traced()
    run_due()
    traced()
    assert (run_due(), outbox.problem(), outbox.count(Delivery.WAITING)) == (0, "unreachable", 2)


def test_an_address_without_a_scheme_is_named_as_the_cause(langfuse, traced, settings):
    settings.LANGFUSE = {**settings.LANGFUSE, "base_url": langfuse.url.removeprefix("http://")}
    traced()
    run_due()
    assert outbox.problem() == "unexpected"


def test_exchanges_do_not_pile_up_behind_one_that_hangs(langfuse, traced):
    traced()
    assert claim(outbox.LANE)
    traced()
    assert (run_due(), outbox.exchanges().count()) == (0, 1)


def test_a_command_sends_its_trace_and_does_not_wait_for_the_next_exchange(langfuse, traced):
    with finishing_jobs():
        traced()
    assert len(langfuse.spans) == 6
    assert outbox.exchanges().get().not_before > timezone.now()


def test_a_refused_trace_holds_up_no_other_and_can_be_sent_again(langfuse, traced, administrator, client_for):
    langfuse.interfere = lambda path, body: (413, {}) if b"enormous" in body else None
    refused, browser = traced("enormous"), client_for(administrator)
    traced()
    run_due()
    assert [trace.delivery for trace in PipelineTrace.objects.order_by("pk")] == ["refused", "sent"]
    assert "Langfuse refused some" in browser.get("/admin/").text

    langfuse.interfere = lambda path, body: None
    action = {"action": "send_to_langfuse", "_selected_action": refused.pk}
    browser.post(reverse("admin:agents_pipelinetrace_changelist"), action)
    run_due()
    assert outbox.count(Delivery.SENT) == 2


@pytest.mark.parametrize("reply", [(400, {}), (207, {"accepted": 0, "rejected": 1, "errors": []})])
def test_a_refused_score_is_not_counted_as_sent(langfuse, traced, teacher, reply):
    langfuse.interfere = lambda path, body: reply if path.endswith("/scores") else None
    trace = traced()
    rate(trace, helpful=True, by=teacher)
    run_due()
    assert trace.ratings.get().delivery == Delivery.REFUSED


def test_rating_a_trace_from_before_langfuse_sends_the_trace_too(langfuse, traced, teacher, settings):
    configured, settings.LANGFUSE = settings.LANGFUSE, {"base_url": ""}
    rated, _other = traced(), traced()
    settings.LANGFUSE = configured
    rate(rated, helpful=True, by=teacher)
    run_due()
    assert {span.trace_id for span in langfuse.spans} == {rated.uuid.hex}


def test_the_registrys_wording_is_used_and_kept_in_the_ledger(langfuse, traced):
    langfuse.publish("tutorgate-feedback", "Old.")
    langfuse.publish("tutorgate-feedback", "Be brief.")
    langfuse.publish("tutorgate-feedback", "A draft.", labels=["staging"])
    outbox.queue_sync()
    run_due()
    traced()
    run_due()
    diagnosis, feedback = ModelCall.objects.order_by("pk")
    assert diagnosis.system_prompt == shipped_prompt(Purpose.DIAGNOSIS)
    assert feedback.messages[0]["content"] == feedback.system_prompt.text == "Be brief."
    assert feedback.system_prompt_hash == hashlib.sha256(b"Be brief.").hexdigest()
    attributes = langfuse.span("feedback").attributes
    assert attributes["langfuse.observation.prompt.name"] == "tutorgate-feedback"
    assert attributes["langfuse.observation.prompt.version"] == 2


def test_the_registry_is_followed_through_edits_outages_and_deletion(langfuse, administrator):
    def wording():
        a_minute_later()
        return current_system_prompt(Purpose.FEEDBACK).text

    add_version(Purpose.FEEDBACK, "Ours.", by=administrator)
    register_prompts()
    langfuse.publish("tutorgate-feedback", [{"role": "system", "content": "As a chat."}])
    assert wording() == "As a chat."
    langfuse.publish("tutorgate-feedback", " ")
    assert wording() == "Ours."
    langfuse.publish("tutorgate-feedback", "Theirs.")
    assert wording() == "Theirs."
    langfuse.interfere = lambda path, body: (503, {})
    assert wording() == "Theirs."
    langfuse.interfere = lambda path, body: None
    langfuse.prompts.clear()
    assert wording() == "Ours."


def test_turning_langfuse_off_ends_its_wordings_and_the_exchanges(db, langfuse, settings):
    langfuse.publish("tutorgate-feedback", "Theirs.")
    register_prompts()
    settings.LANGFUSE = {"base_url": ""}
    a_minute_later()
    assert current_system_prompt(Purpose.FEEDBACK) == shipped_prompt(Purpose.FEEDBACK)
    assert not outbox.exchanges().exists()


def test_the_command_registers_once_and_overwrites_only_when_told(db, langfuse):
    assert register_prompts().count("version 1: registered") == 2
    assert register_prompts().count("version 1: already registered") == 2
    assert set(langfuse.prompts) == {"tutorgate-diagnosis", "tutorgate-feedback"}

    langfuse.publish("tutorgate-feedback", "Edited there.")
    assert "version 2: differs from ours and is kept" in register_prompts()
    assert current_system_prompt(Purpose.FEEDBACK).text == "Edited there."
    assert "version 3: registered" in register_prompts("--replace")
    assert current_system_prompt(Purpose.FEEDBACK) == shipped_prompt(Purpose.FEEDBACK)


def test_the_command_names_wrong_keys(db, langfuse, settings):
    settings.LANGFUSE = {**settings.LANGFUSE, "secret_key": "wrong"}
    with pytest.raises(CommandError, match="refuses the keys"):
        register_prompts()


def test_sending_leaves_no_thread_and_no_global_tracer(langfuse, traced):
    traced()
    before = set(threading.enumerate())
    run_due()
    started = {thread for thread in threading.enumerate() if "process_request" not in thread.name} - before
    assert langfuse.spans
    assert not started
    assert isinstance(opentelemetry.get_tracer_provider(), opentelemetry.ProxyTracerProvider)


def test_an_erased_trace_is_never_queued_again(traced, langfuse, teacher):
    traced()
    trace = PipelineTrace.objects.get()
    rate(trace, helpful=True, by=teacher)
    redact(trace, by=teacher)
    assert outbox.post_again(PipelineTrace.objects.all()) == 0
    with pytest.raises(Conflict):
        rate(trace, helpful=False, comment="She wrote…", by=teacher)
    assert outbox.count(Delivery.WAITING) == 0
