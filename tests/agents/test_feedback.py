import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from agents.feedback import actions
from agents.feedback.wording import MAX_WORDED
from agents.models import Feedback, ModelCall
from core.jobs import run_due
from core.live.topics import revision_of
from core.models import Job
from knowledge.actions import import_graph, resolve_concepts
from knowledge.selectors import curriculum_of
from tracing.actions import record_attempt, refresh_mastery

CONCEPTS = "id,name\nc,Counting\na,Adding\nm,Multiplying\nd,Dividing\nf,<i>Fractions\nr,Ratios\ns,Shapes\n"
EDGES = "prerequisite,concept\nc,a\na,m\nm,d\nd,f\nf,r\nr,f\n"
ANSWERS = {"c": "1111", "m": "0000", "d": "00000", "f": "011", "s": "11"}
ENGLISH = {"accept-language": "en"}


def answer(learner, answers):
    concepts = resolve_concepts(curriculum_of(learner.classroom), answers).concepts
    for label, marks in answers.items():
        for mark in marks:
            record_attempt(learner, concepts[label], mark == "1")


@pytest.fixture
def learner(classroom):
    classroom.language = "en"
    classroom.save()
    import_graph(CONCEPTS.encode(), EDGES.encode())
    learner = classroom.learners.create(code="L-7Q")
    answer(learner, ANSWERS)
    return learner


def command(code="L-7Q"):
    out = io.StringIO()
    call_command(
        "feedback", "--classroom", "5-1", "--learner", code, "--json", stdout=out, stderr=io.StringIO()
    )
    return json.loads(out.getvalue())["concepts"]


def test_the_level_picks_the_query_and_the_weak_foundation_comes_first(learner):
    assert [(row["concept"], row["level"], row["query"], row["related"]) for row in command()] == [
        ("m", "low", "get_prerequisites", ["a"]),
        ("d", "low", "get_prerequisites", ["m"]),
        ("f", "mid", "get_current_concept", ["f"]),
        ("c", "high", "get_advanced_concepts", ["a"]),
        ("s", "unknown", None, []),
    ]
    assert not ModelCall.objects.exists()


def test_the_text_names_exactly_the_concept_and_what_the_graph_returned(learner):
    names = dict(line.split(",") for line in CONCEPTS.splitlines()[1:])
    for row in command():
        assert {code for code, name in names.items() if name in row["text"]} == {
            row["concept"],
            *row["related"],
        }


def test_the_numbers_are_those_of_mastery(learner):
    mastery, first = learner.masteries.get(concept__code="m"), command()[0]
    assert all(first[key] == getattr(mastery, key) for key in ["p_know", "p_learn", "p_guess", "p_slip"])


def test_a_prerequisite_that_is_known_well_is_not_set_as_homework(learner):
    answer(learner, {"a": "1111"})
    assert "You already know ‘Adding’ well" in command()[0]["text"]


def test_answers_and_feedback_follow_when_a_later_graph_joins_an_id_to_its_name(learner):
    answer(learner, {"v": "00", "Volume": "00"})
    actions.write_feedback(learner)
    import_graph(b"id,name\nv,Volume\n", b"prerequisite,concept\ns,v\n")
    run_due()
    volume = actions.write_feedback(learner).concepts.get(name="Volume")
    assert (volume.attempts, volume.chains) == (4, [["Shapes", "Volume"]])


def test_a_learner_without_answers_gets_nothing_and_an_unknown_one_a_refusal(classroom):
    classroom.learners.create(code="new")
    assert command("new") == []
    with pytest.raises(CommandError, match="no learner with the code “nobody”"):
        command("nobody")


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_faithful_words_are_shown_and_each_unfaithful_text_is_replaced(learner, model, settings, provider):
    settings.GENERATOR = provider
    texts = [
        "Warm up with ‘Adding’, and ‘Multiplying’ will feel easier.",
        "For ‘Dividing’, revise ‘Multiplying’ and ratios.",
        "You are 12% of the way through ‘<i>Fractions’.",
    ]
    model.will_reply(json.dumps({"concepts": [{"key": n, "text": text} for n, text in enumerate(texts, 1)]}))
    rows = list(actions.write_feedback(learner).concepts.all())
    assert [(row.wording, row.fallback) for row in rows] == [
        ("model", ""),
        ("composer", "other_concept"),
        ("composer", "other_number"),
        ("composer", "unreadable"),
        ("composer", ""),
    ]
    assert [row.text for row in rows if row.text in texts] == texts[:1]
    assert learner.code not in json.dumps(model.requests)


@pytest.mark.parametrize(
    ("reply", "cause"), [({"status": 500}, "call_failed"), ({"text": '{"concepts": [{"key'}, "unreadable")]
)
def test_a_failing_model_costs_one_call_and_the_composer_writes_everything(learner, model, reply, cause):
    answer(learner, {f"Topic {letter}": "000" for letter in "ABCDEFGHIJ"})
    model.will_reply(**reply)
    rows = actions.write_feedback(learner).concepts.all()
    assert [row.fallback for row in rows] == [cause] * MAX_WORDED + [""] * (15 - MAX_WORDED)
    assert all(row.name in row.text for row in rows)
    assert len(model.requests) == ModelCall.objects.filter(purpose="feedback").count() == 1


def test_a_learner_asks_and_the_feedback_arrives_from_a_job(learner, client_for):
    client = client_for(learner)
    for _press in range(2):
        assert client.post(reverse("learner:ask-for-feedback")).status_code == 302
    assert Job.objects.filter(name=actions.FEEDBACK_JOB).count() == 1
    assert "being written" in client.get("/learner/", headers=ENGLISH).text

    waiting = revision_of(learner.topic)
    run_due()
    fragment = client.get("/learner/", headers={**ENGLISH, "x-revision": waiting}).text
    assert "It builds on ‘Adding’" in fragment
    assert all(word in fragment for word in ["P(know)", "P(learn)", "P(guess)", "P(slip)", "from 4 answers"])
    assert "<i>" not in fragment
    assert not {"low", "mid", "high"} & set(fragment.lower().replace(">", " ").replace("<", " ").split())


def test_asking_again_at_once_needs_a_new_answer(learner, client_for):
    actions.write_feedback(learner)
    client, url = client_for(learner), reverse("learner:ask-for-feedback")
    assert client.post(url).status_code == 429
    answer(learner, {"m": "1"})
    assert "answered more questions since" in client.get("/learner/", headers=ENGLISH).text
    assert client.post(url).status_code == 302


def test_a_graph_uploaded_after_the_answers_leads_to_fresh_feedback(classroom, teacher, client_for):
    learner = classroom.learners.create(code="S1")
    answer(learner, {"Multiplying": "0000"})
    actions.write_feedback(learner)
    client = client_for(learner)
    import_graph(
        CONCEPTS.encode(), EDGES.encode(), curriculum_name="mine", classrooms=[classroom], by=teacher
    )
    assert "progress is being worked out" in client.get("/learner/", headers=ENGLISH).text
    run_due()
    page = client.get("/learner/", headers=ENGLISH).text
    assert "learning map has changed" in page
    assert "Get fresh feedback" in page
    feedback = actions.ask_for_feedback(learner)
    run_due()
    assert feedback.concepts.get().chains == [["Adding", "Multiplying"]]
    assert "since this feedback" not in client.get("/learner/", headers=ENGLISH).text


def test_a_new_edge_or_a_new_fit_makes_feedback_stale_and_says_which(learner, client_for):
    client = client_for(learner)
    actions.write_feedback(learner)
    import_graph(CONCEPTS.encode(), b"prerequisite,concept\ns,m\n")
    assert "learning map has changed" in client.get("/learner/", headers=ENGLISH).text
    actions.write_feedback(learner)
    refresh_mastery(curriculum_of(learner.classroom))
    assert "worked out again" in client.get("/learner/", headers=ENGLISH).text


def test_a_crashed_pipeline_shows_as_failed_and_can_be_asked_for_again(learner, client_for, monkeypatch):
    monkeypatch.setattr(actions, "advise", lambda *arguments: 1 / 0)
    actions.ask_for_feedback(learner)
    run_due()
    assert "could not be written" in client_for(learner).get("/learner/", headers=ENGLISH).text
    assert actions.ask_for_feedback(learner).status == Feedback.Status.PENDING


def test_the_page_belongs_to_its_learner(learner, team, client, client_for):
    actions.write_feedback(learner)
    classmate = client_for(learner.classroom.learners.create(code="other"))
    assert "Multiplying" not in classmate.get("/learner/").text
    assert classmate.post(reverse("learner:ask-for-feedback")).status_code == 400
    assert client.get("/learner/").status_code == client_for(team).get("/learner/").status_code == 302


@pytest.mark.parametrize("listing", ["learner", "classroom"])
def test_only_its_teacher_orders_and_reads_a_classrooms_feedback(
    learner, teacher, outsider, client_for, listing
):
    silent = learner.classroom.learners.create(code="silent")
    order = {
        "learner": {"action": "write_feedback", "_selected_action": [learner.pk, silent.pk]},
        "classroom": {"action": "write_class_feedback", "_selected_action": [learner.classroom_id]},
    }[listing]
    url = reverse(f"admin:classroom_{listing}_changelist")
    client_for(outsider).post(url, order)
    assert not Feedback.objects.exists()
    client_for(teacher).post(url, order)
    run_due()

    page = reverse("admin:agents_feedback_change", args=[Feedback.objects.get().pk])
    assert "Adding → Multiplying" in client_for(teacher).get(page).text
    assert client_for(teacher).post(page, {}).status_code == 403
    assert client_for(outsider).get(page).status_code == 302
    assert "L-7Q" in client_for(teacher).get(reverse("admin:agents_feedback_changelist"), {"q": "7Q"}).text
