import io
import json
import re

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from agents.feedback import actions
from agents.models import Feedback, ModelCall
from core.jobs import run_due
from core.jobs.models import Job
from core.live.revisions import revision_of
from knowledge.curricula.actions.graph_import import import_graph
from knowledge.curricula.selectors import curriculum_of
from tests.agents.feedback.feedback_support import CONCEPTS, EDGES, answer, learner_with_answers
from tracing.versions.actions.activation import activate_version, refresh_mastery

ENGLISH = {"accept-language": "en"}


@pytest.fixture
def learner(classroom):
    return learner_with_answers(classroom)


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


def test_the_text_names_the_concept_and_the_first_that_the_graph_returned(learner):
    names = dict(line.split(",") for line in CONCEPTS.splitlines()[1:])
    for row in command():
        assert {code for code, name in names.items() if name in row["text"]} == {
            row["concept"],
            *row["related"][:1],
        }


def test_the_numbers_are_those_of_mastery(learner):
    mastery, first = learner.masteries.get(concept__code="m"), command()[0]
    assert all(first[key] == getattr(mastery, key) for key in ["p_know", "p_learn", "p_guess", "p_slip"])


def test_three_right_answers_are_not_called_mastery(classroom, client_for):
    learner = learner_with_answers(classroom, {"c": "111"})
    row = actions.write_feedback(learner).concepts.get()
    assert (row.level, row.is_proven, row.next_steps) == ("mid", False, ["c"])
    assert "needs more practice to be sure" in row.diagnosis
    assert "more right answers to be sure" in client_for(learner).get("/learner/", headers=ENGLISH).text


def test_a_prerequisite_that_is_known_well_is_not_set_as_homework(learner):
    answer(learner, {"a": "11111"})
    assert "You already know ‘Adding’ well" in command()[0]["text"]


@pytest.mark.parametrize(
    ("answers", "step"),
    [({}, "m"), ({"a": "11111", "c": "0000"}, "m"), ({"m": "11111"}, "d")],
)
def test_a_low_level_goes_back_to_the_nearest_prerequisite(classroom, answers, step):
    learner = learner_with_answers(classroom, {"d": "0000", **answers})
    assert actions.write_feedback(learner).concepts.get(concept__code="d").next_steps[0] == step


def test_mastery_on_another_branch_vouches_for_shared_prerequisites(classroom):
    learner = learner_with_answers(classroom, {"d": "0000", "s": "11111"})
    import_graph(CONCEPTS.encode(), b"prerequisite,concept\na,s\n")
    assert actions.write_feedback(learner).concepts.get(concept__code="d").next_steps == ["m", "d"]


def test_a_prerequisite_that_is_only_vouched_for_is_neither_set_nor_praised(classroom):
    learner = learner_with_answers(classroom, {"m": "0000", "d": "11111"})
    row = actions.write_feedback(learner).concepts.get(concept__code="m")
    assert row.next_steps == ["m"]
    assert "Adding" not in row.text


def test_a_weak_prerequisite_comes_ahead_of_untested_ones(classroom):
    learner = learner_with_answers(classroom, {"f": "0000", "d": "0000", "a": "011"})
    row = actions.write_feedback(learner).concepts.get(concept__code="f")
    assert row.next_steps == ["d", "f"]
    assert "‘Dividing’, so start there" in row.text


def test_an_untested_prerequisite_is_offered_as_a_check_beside_the_concept_itself(classroom):
    row = actions.write_feedback(learner_with_answers(classroom, {"m": "0000"})).concepts.get()
    assert row.next_steps == ["a", "m"]
    assert "‘Adding’, so you could start there to check" in row.text


def test_a_cycle_of_gaps_still_gives_a_next_step(classroom):
    learner = learner_with_answers(classroom, {"f": "0000", "r": "0000", "d": "11111"})
    assert actions.write_feedback(learner).concepts.get(concept__code="r").next_steps == ["f", "r"]


def test_a_high_level_offers_first_what_the_learner_is_ready_for(learner):
    import_graph(CONCEPTS.encode(), b"prerequisite,concept\nc,s\nr,a\n")
    counting = actions.write_feedback(learner).concepts.get(concept__code="c")
    assert ([node["id"] for node in counting.related], counting.next_steps) == (["s", "a"], ["s"])


def test_a_job_waits_a_while_for_mastery_that_is_late(learner):
    learner.masteries.filter(concept__code="m").update(attempts=3)
    feedback = actions.ask_for_feedback(learner)
    run_due()
    assert not feedback.concepts.exists()
    learner.masteries.filter(concept__code="m").update(attempts=4)
    Job.objects.update(not_before=timezone.now())
    run_due()
    assert feedback.concepts.get(concept__code="m").attempts == 4


def test_a_job_does_not_wait_for_ever(learner):
    learner.masteries.filter(concept__code="m").update(attempts=3)
    feedback = actions.ask_for_feedback(learner)
    for _turn in range(actions.MASTERY_WAITS + 1):
        Job.objects.update(not_before=timezone.now())
        run_due()
    assert feedback.concepts.count() == 5


def test_a_request_that_another_run_has_overtaken_adds_nothing(learner):
    actions.ask_for_feedback(learner)
    written = actions.write_feedback(learner)
    run_due()
    assert list(learner.feedback.all()) == [written]


def test_progress_shows_without_feedback_and_only_concepts_with_questions_link_to_practice(
    learner, client_for
):
    client, concepts = client_for(learner), curriculum_of(learner.classroom).concepts
    page = client.get("/learner/", headers=ENGLISH).text
    assert all(words in page for words in ["Keep practising", "Going strong", "Dividing", "Get my feedback"])
    concepts.filter(code="a").update(generator="any")
    actions.write_feedback(learner)
    links = re.findall(r"\?concept=(\d+)", client.get("/learner/").text)
    assert set(links) == {str(concepts.get(code="a").pk)}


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
    assert "From 4 answers" in fragment
    assert "guess" not in fragment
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
    run_due()
    page = client.get("/learner/", headers=ENGLISH).text
    assert "learning map has changed" in page
    assert "Get fresh feedback" in page
    feedback = actions.ask_for_feedback(learner)
    run_due()
    assert feedback.concepts.get().chains[0] == ["Adding", "Multiplying"]
    assert "since this feedback" not in client.get("/learner/", headers=ENGLISH).text


def test_a_new_edge_or_a_new_fit_makes_feedback_stale_and_says_which(learner, client_for):
    client = client_for(learner)
    actions.write_feedback(learner)
    import_graph(CONCEPTS.encode(), b"prerequisite,concept\ns,m\n")
    assert "learning map has changed" in client.get("/learner/", headers=ENGLISH).text
    actions.write_feedback(learner)
    refresh_mastery(curriculum_of(learner.classroom))
    assert "worked out again" not in client.get("/learner/", headers=ENGLISH).text
    activate_version(learner.classroom, None)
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
