import pytest
from django.urls import reverse

from agents.assistant.actions.conversations import ask, start_thread
from agents.calls import system_prompts
from agents.calls.aliases import is_moving_alias
from agents.calls.ledger import ModelNotReady, call_model
from agents.feedback.actions import request_feedback, write_feedback
from agents.models import ModelCall, ModelPin, ModelProfile, Purpose
from classroom.events import first_broken_link
from classroom.lessons.actions.lessons import Saved, copy_course, save_lesson
from classroom.lessons.actions.runs import close_lesson, open_lesson, reopen_for_team
from classroom.models import Activity, Classroom, Lesson, Study
from classroom.people.actions.classrooms import add_learners, change_classroom
from classroom.people.study_rules import allowed_activities
from core.errors import Conflict, Forbidden, Refusal
from core.live.revisions import revision_of
from knowledge.library.models import Library
from research.protocol import actions, drafts, selectors, steps
from tracing.practice.actions.exercises import current_exercise

EVERYTHING = {"treatment": Activity.values, "control": Activity.values}


@pytest.fixture(autouse=True)
def _in_english(settings):
    settings.LANGUAGE_CODE = "en"


@pytest.fixture
def classroom(classroom, study):
    classroom.study = study
    classroom.save()
    return classroom


@pytest.fixture
def learner(classroom):
    return add_learners(classroom, 1, by=None)[0]


@pytest.fixture
def draft(study, lesson):
    actions.draft_model(study, provider="openai", model_id="tutor-2026-01-15", temperature=0.2)
    return actions.draft_lessons(study, [lesson])


@pytest.fixture
def frozen(classroom, draft, study, researcher):
    return actions.freeze(study, by=researcher)


@pytest.fixture
def course_lessons(db):
    return list(Lesson.objects.filter(course__slug="leftovers"))


def amend_activities(study, grid):
    actions.draft_activities(study, grid)
    actions.freeze(study, by=None, reason="The committee asked.")


def test_frozen_calls_outlast_an_upgrade_and_a_new_environment(
    model, frozen, classroom, settings, monkeypatch, tmp_path
):
    for purpose in (Purpose.LESSON_ANSWER, Purpose.FEEDBACK):
        (tmp_path / f"{purpose}.txt").write_text("A newer wording.")
    monkeypatch.setattr(system_prompts, "PROMPT_DIR", tmp_path)
    settings.GENERATOR, settings.MODEL_TEMPERATURE = "anthropic", 1.0

    call = call_model(Purpose.LESSON_ANSWER, "Hello", classroom=classroom)
    call_model(Purpose.FEEDBACK, "Hello", classroom=classroom)
    outside = call_model(Purpose.LESSON_ANSWER, "Hello", classroom=None)

    answer, feedback, _outside = model.requests
    assert (answer["model"], answer["temperature"]) == ("tutor-2026-01-15", 0.2)
    assert answer["messages"][0]["content"] == frozen.system_prompt
    assert feedback["messages"][0]["content"] == frozen.other_prompts["feedback"]
    assert call.system_prompt_hash == frozen.system_prompt_hash
    assert outside.system_prompt.text == "A newer wording."


def test_an_amendment_binds_only_once_frozen_with_a_reason(model, frozen, study, classroom, researcher):
    actions.draft_model(study, provider="openai", model_id="tutor-2026-06-01", system_prompt="Just answer.")
    assert call_model(Purpose.LESSON_ANSWER, "Hi", classroom=classroom).requested_model == frozen.model_id
    with pytest.raises(Refusal, match="reason"):
        actions.freeze(study, by=researcher, reason="  ")

    amended = actions.freeze(study, by=researcher, reason="The model was retired.")
    call = call_model(Purpose.LESSON_ANSWER, "Hi", classroom=classroom)
    assert (call.requested_model, call.system_prompt.text) == ("tutor-2026-06-01", "Just answer.")

    history = selectors.history(study)
    [amendment] = history.amendments
    assert history.original.terms == frozen.terms
    assert (amendment.number, amendment.author, amendment.reason) == (1, researcher, "The model was retired.")
    assert amendment.changes[0].lines == [("-", "tutor-2026-01-15"), ("+", "tutor-2026-06-01")]
    assert len(amendment.changes) == 3
    logged = classroom.events.filter(kind__startswith="PROTOCOL").order_by("serial")
    assert [event.data["digest"] for event in logged] == [frozen.digest, amended.digest]
    assert first_broken_link(classroom) is None


def test_an_amendment_must_change_something(frozen, study):
    with pytest.raises(Conflict, match="does not differ"):
        actions.freeze(study, by=None, reason="None")


@pytest.mark.parametrize(
    "name",
    ["latest", "chatgpt-4o-latest", "llama3:latest", "GPT-4o", "openai/gpt-4o-mini", "claude-sonnet-4-5"],
)
def test_a_moving_alias_is_known(name):
    assert is_moving_alias(name)


@pytest.mark.parametrize(
    "name", ["gpt-4o-2024-08-06", "claude-sonnet-4-5-20250929", "claude-opus-4-6", "llama3:8b", "translatest"]
)
def test_an_exact_id_passes_with_or_without_a_date(name):
    assert not is_moving_alias(name)


@pytest.mark.parametrize(("name", "message"), [("", "model id"), ("gpt-4o", "moving alias")])
def test_an_inexact_model_stops_a_studys_calls_and_cannot_be_frozen(
    model, settings, classroom, study, lesson, name, message
):
    settings.PROVIDERS["openai"]["model"] = name
    with pytest.raises(ModelNotReady, match=message):
        call_model(Purpose.LESSON_ANSWER, "Hi", classroom=classroom)
    [notice] = steps.notices(study.researchers.get())
    assert message in notice.text
    actions.draft_lessons(study, [lesson])
    with pytest.raises(Refusal, match=message):
        actions.freeze(study, by=None)
    assert not model.requests
    assert not ModelCall.objects.exists()


def test_a_missing_key_is_a_notice_until_every_lesson_is_taught(frozen, classroom, lesson, researcher):
    open_lesson(classroom, lesson, by=None)
    [notice] = steps.notices(researcher)
    assert "No key is set" in notice.text
    close_lesson(classroom, by=None)
    assert not list(steps.notices(researcher))


def test_an_administrator_hears_of_a_missing_key_once(frozen, classroom, teacher, administrator, client_for):
    assert f"{classroom}: No key is set" in client_for(teacher).get("/admin/").text
    assert client_for(administrator).get("/admin/").text.count("No key is set") == 1


def test_an_alias_still_serves_outside_a_study(model, settings, db):
    settings.PROVIDERS["openai"]["model"] = "gpt-4o"
    assert call_model(Purpose.LESSON_ANSWER, "Hi", classroom=None).requested_model == "gpt-4o"


def test_a_draft_restricts_nothing(draft, classroom, course_lessons):
    assert open_lesson(classroom, course_lessons[0], by=None)
    assert allowed_activities(classroom) == set(Activity.values)


def test_freezing_closes_other_lessons_for_good(draft, study, classroom, team, course_lessons):
    run = open_lesson(classroom, course_lessons[0], by=None)
    actions.freeze(study, by=None)
    assert not classroom.runs.filter(closed_at=None).exists()
    with pytest.raises(Forbidden, match="not in the study's protocol"):
        open_lesson(classroom, run.lesson, by=None)
    with pytest.raises(Forbidden, match="not in the study's protocol"):
        reopen_for_team(run, team, by=None)


def test_the_desk_keeps_the_frozen_version_of_an_edited_lesson(
    draft, study, classroom, lesson, researcher, teacher, client_for
):
    own = copy_course(lesson.course, by=researcher).lessons.get()
    read = actions.draft_lessons(study, [own]).digest
    own.title_en = "Edited while in draft"
    assert save_lesson(own, by=researcher) == Saved.IN_PLACE
    with pytest.raises(Conflict, match="changed since"):
        actions.freeze(study, by=researcher, digest=read)
    assert actions.freeze(study, by=researcher).lessons[0]["title_en"] == "Edited while in draft"

    frozen_id, own.title_en = own.pk, "Edited afterwards"
    assert save_lesson(own, by=researcher) == Saved.AS_NEW_VERSION
    client = client_for(teacher)
    desk = client.get(reverse("desk:home", args=[classroom.pk]))
    assert [each.pk for each in desk.context["lessons"]] == [frozen_id]
    assert "switched off for this classroom right now: Feedback, Library." in desk.text
    client.post(reverse("desk:open-lesson", args=[classroom.pk, frozen_id]))
    assert classroom.runs.get().lesson_id == frozen_id


@pytest.mark.parametrize(
    ("field", "value"), [("condition", "control"), ("study", None), ("is_rehearsal", True)]
)
def test_a_frozen_classrooms_place_cannot_be_edited(frozen, classroom, field, value):
    setattr(classroom, field, value)
    with pytest.raises(Conflict, match="on record"):
        change_classroom(classroom, [field], by=None)


def test_the_admin_cannot_move_a_frozen_pin(frozen, study, administrator, client_for):
    pin, other = ModelPin.objects.get(), ModelProfile.objects.create(provider="openai", model_id="other")
    inline = {
        "TOTAL_FORMS": 1,
        "INITIAL_FORMS": 1,
        "0-id": pin.pk,
        "0-study": study.pk,
        "0-profile": other.pk,
    }
    response = client_for(administrator).post(
        reverse("admin:classroom_study_change", args=[study.pk]),
        {"name": "Renamed", **{f"model_pin-{key}": value for key, value in inline.items()}},
    )
    assert response.status_code == 302
    assert Study.objects.get().name == "Renamed"
    assert ModelPin.objects.get().profile.model_id == frozen.model_id


def test_activities_follow_the_arm_and_the_open_lesson(frozen, study, classroom, lesson, team, learner):
    assert allowed_activities(classroom) == {"practice", "calculators"}
    amend_activities(study, {lesson.pk: {"treatment": ["library"], "control": []}, None: EVERYTHING})
    assert allowed_activities(classroom) == set(Activity.values)

    revision = revision_of(learner.topic)
    run = open_lesson(classroom, lesson, by=None)
    assert revision_of(learner.topic) != revision
    assert allowed_activities(classroom) == {"library"}
    assert allowed_activities(Classroom(pk=classroom.pk, study=study, condition="control")) == set()

    close_lesson(classroom, by=None)
    assert allowed_activities(classroom) == set(Activity.values)
    reopen_for_team(run, team, by=None)
    assert allowed_activities(classroom) == {"library"}


def test_switched_off_activities_are_refused_and_vanish(frozen, study, classroom, team, learner, client_for):
    library = Library.objects.create(name="Banks")
    library.classrooms.add(classroom)
    amend_activities(study, {None: EVERYTHING})
    thread, pupil, tablet = start_thread(library, learner=learner), client_for(learner), client_for(team)
    chat, practice = reverse("library:chat", args=[library.pk]), reverse("practice:home")
    page = pupil.get(reverse("learner:home")).text
    assert chat in page
    assert practice in page

    amend_activities(study, {None: {}})
    for action in [
        lambda: ask(thread, "What is interest?"),
        lambda: request_feedback(learner, by=None),
        lambda: write_feedback(learner),
        lambda: current_exercise(learner),
    ]:
        with pytest.raises(Forbidden):
            action()
    page = pupil.get(reverse("learner:home")).text
    assert chat not in page
    assert practice not in page
    assert "nothing to do here" in page
    assert reverse("practice:turns") not in tablet.get(reverse("team:home")).text
    assert pupil.get(chat).url == pupil.get(practice).url == reverse("learner:home")
    assert pupil.get(reverse("calculators:savings")).status_code == 403


def test_differing_tag_sets_are_named_but_order_and_untagged_lessons_are_not(draft):
    def warnings(*tag_sets):
        entry = draft.lessons[0]
        draft.lessons = [
            {**entry, "number": number, "tags": [[tag, ""] for tag in tags]}
            for number, tags in enumerate(tag_sets, start=1)
        ]
        return list(drafts.warnings_of(draft))

    assert warnings("ab", "ba", "") == []
    [warning] = warnings("ab", "ab", "abc")
    assert warning.endswith("Lesson 1, 2: a, b. Lesson 3: a, b, c.")


def test_a_retrace_lesson_needs_the_lesson_that_it_looks_back_at(draft, study, course_lessons):
    actions.draft_lessons(study, [lesson for lesson in course_lessons if lesson.looks_back_at])
    with pytest.raises(Refusal, match="looks back at"):
        actions.freeze(study, by=None)


def test_a_researcher_drafts_freezes_and_amends_by_the_pages(study, researcher, lesson, client_for):
    client = client_for(researcher)

    def send(name, **data):
        url = reverse(f"protocol:{name}", args=[study.pk])
        return client.post(url, {"digest": client.get(url).context["protocol"].digest, **data}, follow=True)

    wording = {"provider": "openai", "system_prompt": "Answer <b>as asked</b>.\r\nNever ask."}
    refused = send("model", model_id="gpt-4o", **wording)
    assert "moving alias" in refused.text
    assert "Never ask." in refused.text
    send("model", model_id="tutor-1", **wording)
    send("lessons", lessons=[lesson.pk])
    assert "part of the treatment" in send("activities", allowed=[f"{lesson.pk}-treatment-library"]).text
    assert "Protocol in force: version 1" in send("review").text
    protocol = selectors.current(study)
    assert protocol.system_prompt == "Answer <b>as asked</b>.\nNever ask."
    assert protocol.lessons[0]["activities"] == {"treatment": ["library"], "control": []}

    send("model", model_id="tutor-2", **wording)
    assert "Give the reason" in send("review").text
    hub = send("review", reason="Retired").text
    assert "<del>tutor-1</del>" in hub
    assert "<ins>tutor-2</ins>" in hub
    assert "<b>as asked" not in hub


def test_only_a_studys_researchers_find_it(classroom, study, researcher, teacher, client_for):
    hub, theirs, hers = reverse("protocol:home", args=[study.pk]), client_for(teacher), client_for(researcher)
    assert hub in hers.get(reverse("admin:index")).text
    assert hub in hers.get(reverse("studies")).text
    assert reverse("studies") in hers.get(hub).text
    assert hub not in theirs.get(reverse("admin:index")).text + theirs.get(reverse("studies")).text
    for name in ["model", "lessons", "activities", "review", "discard", "allocation"]:
        assert theirs.post(reverse(f"protocol:{name}", args=[study.pk])).status_code == 404
