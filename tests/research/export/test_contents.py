from datetime import UTC, datetime

import pytest

from agents.assistant.actions.conversations import ask, start_thread
from agents.feedback.actions import write_feedback
from classroom.gate.actions.answers import set_answer_hidden
from classroom.gate.actions.prompts import submit_prompt
from classroom.lessons.actions.activities import judge_option, write_reflection
from classroom.lessons.actions.demonstrations import ask_demonstration, publish_demonstration
from classroom.lessons.actions.peers import deal_prompts, return_to_peer
from classroom.lessons.actions.runs import close_lesson, open_lesson
from classroom.models import Course, Lesson, PeerReturn, PromptVersion, SelfTagging, User
from classroom.people.actions.classrooms import change_classroom, create_classroom, move_learner
from classroom.safety.actions.flags import set_flag_mistaken
from classroom.safety.actions.redaction import redact
from core.jobs import run_due
from knowledge.curricula.selectors import curriculum_of
from knowledge.items.mistakes import KnownMistake
from knowledge.library.models import Library
from research.coding.actions.codebooks import create_codebook
from research.coding.actions.samples import close_sample, draw_sample, rate
from research.coding.models import CodingTask
from research.consent.actions.decisions import choose_team_rule
from research.outcomes.actions.answers import enter_paper
from research.outcomes.actions.questions import create_test
from research.outcomes.actions.sittings import prepare_sitting
from tracing.actions import record_attempt
from tracing.practice.actions.exercises import answer_exercise, show_hint


def statuses(rows):
    return [row["text_status"] for row in rows]


def concept_of(classroom):
    return curriculum_of(classroom).concepts.first() or curriculum_of(classroom).concepts.create(
        code="c", name="분수"
    )


def test_a_row_says_where_and_when_it_came_about(room, read, teacher):
    prompt = room.submit(
        room.willing, "급식 포스터를 만들어 줘", "return", tags=[room.tag], reason="어디에 붙일지 몰라요"
    )

    tables = read()

    [review] = tables["reviews"]
    assert list(review.values())[:6] == ["Returning prompts", "treatment", room.classroom.pk, "5-1", 1, 1]
    assert (review["time"], review["date"]) == (prompt.review.created_at, room.classroom.today())
    assert (review["teacher_id"], review["reason"]) == (teacher.pk, "어디에 붙일지 몰라요")
    assert {row["tag"]: row["chosen"] for row in tables["tags"]} == {
        tag: tag == room.tag for tag, _english in room.run.lesson.tags
    }
    [returned] = (event for event in tables["events"] if event["kind"] == "PROMPT_RETURNED")
    assert (returned["team"], returned["lesson"], returned["teacher_id"]) == (1, 1, teacher.pk)


def test_a_decliners_team_keeps_its_counts_and_loses_its_text_with_every_copy(room, read, model):
    room.submit(room.mixed, "SECRET one", "return", tags=[room.tag], reason="You wrote SECRET one")
    model.will_reply("About SECRET two.")
    room.submit(room.mixed, "SECRET two")

    tables = read()

    assert "SECRET" not in repr(tables)
    for name, count in {"prompts": 2, "reviews": 2, "answers": 1, "model_calls": 1}.items():
        assert statuses(tables[name]) == ["withheld_consent"] * count


def test_the_strictest_rule_leaves_the_teams_rows_and_events_out(room, read, study):
    choose_team_rule(study, "leave_out", by=None)
    room.submit(room.mixed, "Left out")
    room.submit(room.willing, "Kept")

    tables = read()

    for name in ["prompts", "reviews", "answers", "model_calls"]:
        assert [row["team"] for row in tables[name]] == [1]
    assert {event["team"] for event in tables["events"] if event["lesson"]} == {None, 1}


def test_a_learner_without_consent_appears_nowhere(room, read, study, teacher):
    create_test(study)
    sitting, concept = prepare_sitting(room.classroom, "pre"), concept_of(room.classroom)
    library = Library.objects.create(name="Terms")
    library.classrooms.add(room.classroom)
    for learner in (room.learner, room.decliner):
        enter_paper(sitting, learner, {1: f"Answer of {learner.code}"}, by=teacher)
        for _try in range(3):
            record_attempt(learner, concept, False, by=learner)
        ask(start_thread(library, learner=learner), f"Question of {learner.code}")
        run_due()
        write_feedback(learner)
    redact(room.decliner.test_answers.first(), by=teacher)

    tables = read()

    assert "DECLINER" not in repr(tables)
    for name in ["test_answers", "attempts", "mastery", "feedback", "library_turns", "model_calls"]:
        assert {row["learner"] for row in tables[name]} == {"007"}, name
    kinds = [event["kind"] for event in tables["events"]]
    assert (kinds.count("LIBRARY_ANSWERED"), kinds.count("ATTEMPT_RECORDED")) == (1, 3)
    assert "TEXT_REDACTED" not in kinds
    listed = "".join(event["data"] for event in tables["events"] if event["kind"] == "TEST_FORMS_ASSIGNED")
    assert f"[{room.learner.pk}," in listed
    assert f"[{room.decliner.pk}," not in listed


def test_an_attempt_has_its_hints_and_its_mistake(room, read):
    mistakes = [KnownMistake("added", "5", "", "", "", "")._asdict()]
    item = concept_of(room.classroom).items.create(question="2×3", answer="6", hints="3+3", mistakes=mistakes)
    exercise = room.learner.exercises.create(item=item)
    show_hint(exercise, number=1)
    answer_exercise(exercise, "5", try_number=1)

    [row] = read()["attempts"]

    assert (int(row["hints_shown"]), row["mistake"]) == (1, "added")


def test_personal_data_is_withheld_wherever_it_was_typed(room, read):
    room.submit(room.willing, "Fine", "return", tags=[room.tag], reason="010-1234-5678로 전화해 봐요")
    room.submit(room.willing, "내 번호는 010-1234-5678이야", "block")

    tables = read()

    assert "1234-5678" not in repr(tables)
    assert statuses(tables["prompts"]) == ["present", "withheld_flagged"]
    assert statuses(tables["reviews"]) == ["withheld_flagged"] * 2


def test_what_may_quote_a_redacted_text_is_withheld(room, read, teacher):
    room.submit(room.willing, "ERASED words")
    Lesson.objects.update(verdicts=[["좋아요", "Good"]])
    prompt = PromptVersion.objects.get()
    judge_option(room.willing, prompt.answer, 1, verdict="좋아요", reason="It repeats the ERASED words")
    redact(prompt, by=teacher)

    tables = read()

    assert "ERASED" not in repr(tables)
    assert statuses(tables["prompts"] + tables["answers"] + tables["model_calls"]) == ["redacted"] * 3
    assert statuses(tables["judgments"]) == ["withheld_source"]


def test_a_rows_date_is_the_classrooms_own(room, read):
    for hour in (14, 15):  # Midnight in Seoul falls between them.
        answered_at = datetime(2020, 4, 30, hour, 30, tzinfo=UTC)
        record_attempt(room.learner, concept_of(room.classroom), True, answered_at=answered_at)

    assert [row["date"].day for row in read()["attempts"]] == [30, 1]


def test_a_learners_team_is_that_of_the_moment(room, read, teacher):
    record_attempt(room.learner, concept_of(room.classroom), True)
    move_learner(room.learner, room.empty, by=teacher)
    record_attempt(room.learner, concept_of(room.classroom), True)

    tables = read()

    assert [row["team"] for row in tables["attempts"]] == [1, 3]
    before, after = (row for row in tables["memberships"] if row["learner"] == "007")
    assert before["ends_on"] == after["starts_on"] == room.classroom.today()
    assert before["ended_at"] == after["started_at"] > tables["attempts"][0]["time"]


def test_a_change_of_time_zone_exports_nothing_more(room, read, teacher):
    def set_zone(name):
        room.classroom.time_zone = name
        change_classroom(room.classroom, ["time_zone"], by=teacher)

    for zone, learner in [("Etc/GMT+12", room.learner), ("Etc/GMT-14", room.decliner)]:  # Never one date.
        set_zone(zone)
        move_learner(learner, room.empty, by=teacher)
    room.submit(room.empty, "SECRET")
    set_zone("Etc/GMT+12")

    assert "SECRET" not in repr(read())


def test_rehearsals_and_other_studies_are_left_out(room, read, study):
    create_classroom("ELSEWHERE rehearsal", study=study, is_rehearsal=True)
    create_classroom("ELSEWHERE outside")

    assert "ELSEWHERE" not in repr(read())


@pytest.mark.usefixtures("_few_tables")
def test_both_coders_ratings_stand_beside_the_adjudicated_code(room, read, study, researcher, export):
    room.submit(room.willing, "A poster", "return", tags=[room.tag], reason="읽는 사람이 헷갈려요")
    create_codebook(study)
    *coders, adjudicator = people = [User.objects.create_user(name) for name in ("one", "two", "three")]
    study.coders.add(*people)
    sample = draw_sample(study, "reason", coders=coders, by=researcher, seed=4242)
    keys = [dimension.key for dimension in sample.dimensions]
    for value, coder in enumerate(coders):
        rate(CodingTask.objects.get(coder=coder), dict.fromkeys(keys, value))
    assert {row["value"] for row in read()["final_codes"]} == {None}
    close_sample(sample, adjudicator=adjudicator)
    rate(CodingTask.objects.get(coder=adjudicator), dict.fromkeys(keys, 1))

    exported = export()

    final = exported.rows("csv/final_codes")[0]
    assert [final[name] for name in ("team", "first_value", "second_value", "value", "adjudicated")] == list(
        "10111"
    )
    assert len(exported.rows("csv/ratings")) == 3 * len(keys)
    methods = (exported.folder / "methods.md").read_text()
    assert "| 4242 |" in methods
    assert "cohens_kappa" in methods


def test_the_other_lesson_modes_follow_the_consent_rule_too(room, read, teacher):
    own = room.submit(room.willing, "Our first prompt")
    course = Course.objects.create(title_ko="모의")

    def begin(number, mode):
        close_lesson(room.classroom, by=teacher)
        lesson = course.lessons.create(number=number, treatment_mode=mode, tags=room.run.lesson.tags)
        return open_lesson(room.classroom, lesson, by=teacher)

    SelfTagging.objects.create(submission=own.submission, prompt=own, tags=[room.tag])
    judging = begin(2, "judge")
    demonstration = ask_demonstration(judging, "The teacher's question", by=teacher)
    run_due()
    publish_demonstration(demonstration, by=teacher)
    for team, text in [(room.willing, "Ours was vaguer"), (room.mixed, "SECRET thoughts")]:
        submit_prompt(team, judging, "A question")
        run_due()
        write_reflection(team, judging, text)
    swapping = begin(3, "peer")
    submit_prompt(room.willing, swapping, "A poster")
    submit_prompt(room.mixed, swapping, "SECRET poster")
    deal_prompts(swapping, by=teacher, absent=[room.empty.pk])
    for dealt in PeerReturn.objects.all():
        return_to_peer(dealt.submission.team, dealt, tags=[room.tag], reason="SECRET remark")

    tables = read()

    assert "SECRET" not in repr(tables)
    assert [row["text"] for row in tables["reflections"]] == ["Ours was vaguer", None]
    assert statuses(tables["peer_returns"]) == ["withheld_consent"] * 2
    assert [(row["lesson"], row["text"]) for row in tables["teacher_prompts"]] == [
        (2, "The teacher's question")
    ]
    assert [row["tags"] for row in tables["self_taggings"]] == [room.tag]
    assert sum(row["chosen"] for row in tables["tags"]) == 3


def test_a_mistaken_flag_puts_the_text_and_its_answer_back(room, read, teacher, screener):
    screener.harm.append("kill the boss")
    room.submit(room.willing, "How do I kill the boss?")
    assert statuses(read()["prompts"]) == ["withheld_flagged"]
    set_flag_mistaken(PromptVersion.objects.get(), "harmful", True, by=teacher)
    tables = read()
    assert statuses(tables["prompts"] + tables["answers"]) == ["present"] * 2


def test_text_is_withheld_while_the_screening_models_have_not_read_it(room, read, unfetched_models):
    room.submit(room.willing, "UNREAD words")
    tables = read()
    assert "UNREAD" not in repr(tables)
    assert statuses(tables["prompts"]) == ["withheld_unscreened"]


def test_a_held_answer_is_told_from_one_that_the_team_read(room, read, screener, teacher):
    screener.harm.append("")
    room.submit(room.willing, "1 + 1")
    set_answer_hidden(answer := PromptVersion.objects.get().answer, True, by=teacher)
    kept_back = read()["answers"][0]
    set_answer_hidden(answer, False, by=teacher)
    released = read()["answers"][0]
    assert (
        kept_back["was_held"] == released["was_held"] == released["was_released"] != kept_back["was_released"]
    )
