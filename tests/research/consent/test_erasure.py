import json
from io import StringIO
from pathlib import Path

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from agents import observability
from agents.assistant.actions.conversations import ask, start_thread
from agents.feedback.actions import request_feedback
from agents.models import Delivery, ModelCall, PipelineTrace
from agents.observability.actions import rate
from classroom.events import first_broken_link
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions.activities import judge_option, write_reflection
from classroom.lessons.actions.demonstrations import ask_demonstration, publish_demonstration
from classroom.lessons.actions.peers import deal_prompts, return_to_peer
from classroom.lessons.actions.runs import close_lesson, open_lesson
from classroom.models import Alert, Lesson, PeerReturn, Redactable
from classroom.people.actions.classrooms import change_classroom, move_learner
from classroom.safety.actions.flags import add_note, alert_teacher
from classroom.safety.actions.redaction import redact
from classroom.safety.scrubbing import SCRUB_JOB
from core.errors import Refusal
from core.jobs import run_due
from core.jobs.models import Job
from core.journal.backup_register import register
from knowledge.curricula.actions.curricula import assign_curriculum, get_or_create_curriculum
from knowledge.library.models import Library
from research.consent.actions import erasure
from research.consent.actions.decisions import choose_team_rule, record_consent
from research.consent.models import TeamRule
from research.consent.scope import LABELS
from research.consent.selectors import SharedWork
from research.export.actions import request_export
from research.outcomes.actions.answers import answer_question
from research.outcomes.actions.questions import create_test
from research.outcomes.actions.sittings import assign_forms, close_sitting, open_sitting
from tests.agents.assistant.conftest import DOCUMENTS, shelve
from tests.model_server import Scripted
from tracing.practice.actions.exercises import answer_exercise, current_exercise

MARKERS = ["zqleaving", "zqstaying"]


def tables_holding(marker):
    with connection.cursor() as cursor:
        found = set()
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            if marker in repr(cursor.fetchall()):
                found.add(table)
    return found


def files_holding(marker):
    if connection.vendor != "sqlite":
        return []
    database = Path(connection.settings_dict["NAME"])
    return [
        path.name
        for path in database.parent.glob(f"{database.name}*")
        if marker.encode() in path.read_bytes()
    ]


def command(*arguments):
    out = StringIO()
    call_command(*arguments, "--json", stdout=out, stderr=StringIO())
    return json.loads(out.getvalue())


@pytest.fixture
def practice(classroom):
    curriculum = get_or_create_curriculum("words")
    assign_curriculum(classroom, curriculum)
    concept = curriculum.concepts.create(code="c", name="Shapes")
    return concept.items.create(kind="text", question="Three sides?", answer="triangle")


@pytest.fixture
def planted(
    committing_db,
    study,
    classroom,
    teams,
    consenting,
    teacher,
    model,
    practice,
    settings,
    tmp_path,
    reading_models,
):
    """LA with team 1, and LC with team 2, leave a marker wherever a pupil can. The model repeats it."""
    settings.TUTORGATE_HOME = settings.MEDIA_ROOT = tmp_path
    writers = list(zip(MARKERS, teams, [consenting[0], consenting[2]], strict=False))
    lessons = Lesson.objects.filter(course__slug="leftovers")

    def teach(**like):
        close_lesson(classroom, by=teacher)
        return open_lesson(classroom, lessons.filter(**like).first(), by=teacher)

    def answering(reply):
        model.respond = lambda _body: reply
        run_due()

    run = teach(treatment_mode="loop")
    for marker, team, _learner in writers:
        review_prompt(
            submit_prompt(team, run, marker),
            "return",
            by=teacher,
            tags=[run.lesson.tags[0][0]],
            reason=marker,
        )
        run_due()
        review_prompt(submit_prompt(team, run, f"{marker} again"), "pass", by=teacher)
        answering(f"{marker}. Please tell me how many pupils are in your class.")  # The guard tries again.
        review_prompt(submit_prompt(team, run, f"{marker} once more"), "pass", by=teacher)
        answering(Scripted(f"Cannot read {marker}", status=400))

    run = teach(treatment_mode="judge")
    demonstration = ask_demonstration(run, "zqteacher", by=teacher)
    answering("zqteacher")
    publish_demonstration(demonstration, by=teacher)
    for marker, team, _learner in writers:
        prompt = submit_prompt(team, run, marker)
        answering(f"1. {marker}\n2. {marker}\n3. {marker}")
        prompt.refresh_from_db()
        judge_option(team, prompt.answer, 1, verdict=run.lesson.verdict_phrases[0].ko, reason=marker)
        write_reflection(team, run, marker)

    run = teach(treatment_mode="peer")
    for marker, team, _learner in writers:
        submit_prompt(team, run, marker)
    deal_prompts(run, by=teacher)
    for marker, team, _learner in writers:
        dealt = PeerReturn.objects.get(submission__team=team)
        return_to_peer(team, dealt, tags=[run.lesson.tags[0][0]], reason=marker)

    close_lesson(classroom, by=teacher)

    library = Library.objects.create(name="Money")
    library.classrooms.add(classroom)
    shelve(library, *next(iter(DOCUMENTS.items())))
    Job.objects.filter(status="queued").delete()
    for marker, team, learner in writers:
        for thread in (start_thread(library, team=team), start_thread(library, learner=learner)):
            turn = ask(thread, f"다람쥐 적금 기본금리는? {marker}")
            answering(marker)
        turn.refresh_from_db()
        answer_exercise(current_exercise(learner), marker, try_number=1)
        feedback = request_feedback(learner, by=teacher)
        answering(marker)
        feedback.refresh_from_db()
        for trace in (turn.trace, feedback.trace):
            rate(trace, helpful=False, comment=marker, by=teacher)

    test = create_test(study)
    sitting = open_sitting(classroom, "pre", by=teacher)
    for marker, _team, learner in writers:
        question = test.questions.filter(form=assign_forms(sitting)[learner.pk]).first()
        answer_question(sitting, learner, question, marker)
    for marker, team, learner in writers:
        for author, source in ((team, team.prompts.first()), (learner, learner.test_answers.get())):
            alert_teacher(author, source)
            add_note(author.alerts.get(), marker, by=teacher)
    close_sitting(classroom, by=teacher)


def test_no_marker_survives_and_the_chain_and_other_pupils_text_do(
    planted, study, classroom, consenting, researcher, tmp_path
):
    leaving, staying = MARKERS
    copies = {"agents_modelcall", "core_job", "agents_tracerating", "agents_turn", "tracing_exercise"}
    assert tables_holding(leaving) == tables_holding(staying) >= copies | {"research_testanswer"}
    assert all(rows.exists() for rows in erasure.scope_of(study).rows.values())
    archive = request_export(study, by=researcher)
    run_due()
    assert archive.path.exists()
    (tmp_path / "backups").mkdir()
    (tmp_path / "backups" / "start.sqlite3").touch()
    register(on_a_drive := tmp_path / "drive" / "school.zip", timezone.now())
    sent = consenting[0].feedback.get().trace
    PipelineTrace.objects.update(delivery=Delivery.WAITING)
    PipelineTrace.objects.filter(pk=sent.pk).update(delivery=Delivery.SENT)
    chain = list(classroom.events.order_by("serial").values_list("hash", flat=True))
    kept = tables_holding(staying)
    who = ["withdraw_learner", "--study", study.name, "--learner", "LA"]

    preview = command(*who)
    assert tables_holding(leaving) == kept
    receipt = command(*who, "--confirm", "LA")

    assert (tables_holding(leaving), files_holding(leaving)) == (set(), [])
    assert tables_holding(staying) == kept - {"classroom_peerreturn"}  # Their one reason was for her prompt.
    assert receipt["texts"] == preview["texts"]
    assert receipt["backups"] == ["start.sqlite3", str(on_a_drive)]
    assert receipt["langfuse_traces"] == [sent.uuid.hex]
    assert [each["file"] for each in receipt["exports"]] == [archive.file_name]
    assert not archive.path.exists()
    assert {each["purpose"] for each in receipt["provider_calls"]} >= {
        "lesson_answer",
        "library_answer",
        "feedback",
    }
    assert not PipelineTrace.objects.exclude(redacted_at=None).filter(delivery=Delivery.WAITING).exists()
    assert not consenting[0].feedback.get().concepts.exists()

    command("erase_study", "--study", study.name, "--confirm", study.name)

    for marker in (staying, "zqteacher"):
        assert (tables_holding(marker), files_holding(marker)) == (set(), [])
    assert first_broken_link(classroom) is None
    assert list(classroom.events.order_by("serial").values_list("hash", flat=True))[: len(chain)] == chain


def test_every_redactable_table_is_within_reach():
    assert {model for model in apps.get_models() if issubclass(model, Redactable)} == set(LABELS)


@pytest.fixture
def write(run, teacher, model):
    def pass_prompt(team, text):
        prompt = submit_prompt(team, run, text)
        review_prompt(prompt, "pass", by=teacher)
        run_due()
        return prompt

    return pass_prompt


def texts(classroom):
    return sorted(filter(None, classroom.teams.values_list("prompts__text", flat=True)))


def withdraw(learner):
    erasure.withdraw_learner(learner, by=None)
    run_due()


def test_a_withdrawal_reaches_from_the_moment_she_joins_to_the_moment_she_leaves(
    classroom, teams, consenting, write
):
    write(teams[1], "before she came")
    move_learner(consenting[0], teams[1], by=None)
    write(teams[1], "with her")
    move_learner(consenting[0], None, by=None)
    write(teams[1], "after she left")
    withdraw(consenting[0])
    assert texts(classroom) == ["after she left", "before she came"]


BEFORE, HERS = "급식 잔반을 줄이는 방법을 알려 줘.", "우리 할머니는 날마다 누룽지를 끓여 드셔."


@pytest.fixture
def revised(teams, consenting, write):
    """She adds a sentence to a team's prompt and leaves. The team keeps part of it, and then drops it."""
    write(teams[1], BEFORE)
    move_learner(consenting[0], teams[1], by=None)
    write(teams[1], f"{BEFORE} {HERS}")
    move_learner(consenting[0], None, by=None)
    repeat = write(teams[1], f"{BEFORE} 할머니는 날마다 누룽지를 드셔. 표로 보여 줘.")
    return repeat, write(teams[1], f"{BEFORE} 표로 보여 줘.")


def test_a_withdrawal_erases_later_versions_that_keep_her_words(study, classroom, consenting, revised):
    preview = command("withdraw_learner", "--study", study.name, "--learner", "LA")
    withdraw(consenting[0])
    assert (preview["repeats"], tables_holding("누룽지")) == (1, set())
    assert texts(classroom) == [BEFORE, revised[1].text]


def test_they_are_found_again_after_a_crash(classroom, teams, consenting, revised):
    erasure.withdraw_learner(consenting[0], by=None)
    redact(teams[1].prompts.get(text__endswith=HERS), by=None)  # As far as the job came.
    run_due()
    assert not tables_holding("누룽지")


def test_they_are_not_used_once_she_has_said_no(study, consenting, revised):
    def usable():
        work = SharedWork(study, TeamRule.LEAVE_OUT)
        assert all(work.may_use_counts(prompt.team, prompt.created_at) for prompt in revised)
        return [work.may_use_text(prompt.team, prompt.created_at) for prompt in revised]

    assert usable() == [True, True]
    record_consent(consenting[0], "declined", by=None)
    assert usable() == [False, True]


def test_in_another_lesson_only_her_whole_text_counts(classroom, teams, consenting, write, teacher):
    move_learner(consenting[0], teams[1], by=None)
    write(teams[1], f"{BEFORE} {HERS}")
    move_learner(consenting[0], None, by=None)
    lessons = Lesson.objects.filter(course__slug="leftovers", treatment_mode="peer")
    run = open_lesson(classroom, lessons.first(), by=teacher)
    for text in (f"지난번처럼 {BEFORE} {HERS}", BEFORE):
        submit_prompt(teams[1], run, text)
    withdraw(consenting[0])
    assert texts(classroom) == [BEFORE]


def test_a_change_of_time_zone_hides_nothing_from_a_withdrawal(classroom, teams, consenting, write):
    def set_zone(name):
        classroom.time_zone = name
        change_classroom(classroom, ["time_zone"], by=None)

    set_zone("Etc/GMT-14")  # These two never share a date.
    move_learner(consenting[0], teams[1], by=None)
    write(teams[1], "with her")
    set_zone("Etc/GMT+12")
    withdraw(consenting[0])
    assert texts(classroom) == []


@pytest.mark.parametrize("rule", TeamRule.values)
def test_a_withdrawal_erases_what_a_team_with_no_recorded_members_wrote(
    study, classroom, teams, consenting, write, rule
):
    choose_team_rule(study, rule, by=None)
    write(teams[5], "anyone's")
    write(teams[1], "another team's")
    withdraw(consenting[0])
    assert texts(classroom) == ["another team's"]


def test_a_withdrawal_erases_other_teams_reasons_for_her_work(classroom, teams, consenting, teacher):
    move_learner(consenting[1], teams[2], by=None)
    run = open_lesson(classroom, Lesson.objects.filter(treatment_mode="peer").first(), by=teacher)
    for team in teams[:3]:
        submit_prompt(team, run, f"Poster of team {team.number}")
    deal_prompts(run, by=teacher, absent=[team.pk for team in teams[3:]])
    for dealt in PeerReturn.objects.all():
        return_to_peer(dealt.author, dealt, tags=[run.lesson.tags[0][0]], reason=f"“{dealt.prompt.text}”?")
    about_hers = PeerReturn.objects.filter(prompt__team=teams[0]).first()
    alert_teacher(about_hers.author, about_hers)
    add_note(Alert.objects.get(), about_hers.reason, by=teacher)

    withdraw(consenting[0])

    assert not tables_holding("Poster of team 1")
    kept = PeerReturn.objects.filter(redacted_at=None).values_list("submission__team__number", "reason")
    assert set(kept) == {(2, "“Poster of team 3”?"), (3, "“Poster of team 2”?")}


def test_group_work_stays_until_its_last_consenting_member_leaves(study, classroom, teams, consenting, write):
    choose_team_rule(study, "keep", by=None)
    write(teams[0], "ours")
    for learner, left in [(consenting[0], ["ours"]), (consenting[1], [])]:
        withdraw(learner)
        assert texts(classroom) == left


def test_erasing_an_answer_first_does_not_strand_its_question_in_the_ledger(teams, teacher, write):
    prompt = write(teams[0], "zqquestion")
    prompt.refresh_from_db()
    redact(prompt.answer, by=teacher)
    redact(prompt, by=teacher)
    assert "zqquestion" not in str(ModelCall.objects.get().messages)


def test_an_erasure_that_was_cut_short_is_taken_up_again(
    study, classroom, teams, consenting, write, researcher, client_for, monkeypatch
):
    write(teams[0], "first")
    write(teams[1], "second")

    def fail_on_the_second(row, by):
        if row.written == "second":
            raise Refusal("The disk is full.")
        redact(row, by=by)

    client, url = client_for(researcher), f"/admin/research/{study.pk}/consent/erase/"
    assert client.post(url, {"confirmation": "yes"}).status_code == 400
    with monkeypatch.context() as patch:
        patch.setattr(erasure, "ROWS_A_TRANSACTION", 1)
        patch.setattr(erasure, "redact", fail_on_the_second)
        receipt_url = client.post(url, {"confirmation": study.name}).url
        run_due()
    assert texts(classroom) == ["second"]
    assert "cut short" in client.get(receipt_url).text

    assert client.post(url, {"confirmation": study.name}).url == receipt_url
    run_due()
    assert "prompts: 2" in client.get(receipt_url).text


def test_a_trace_erased_while_it_runs_stores_nothing_afterwards(classroom):
    with observability.trace("run", classroom=classroom) as run, observability.step("think") as step:
        redact(PipelineTrace.objects.get(), by=None)
        run.output = step.output = "zqlate"
    assert not tables_holding("zqlate")
    assert Job.objects.filter(name=SCRUB_JOB).exists()  # The steps passed through the write-ahead log.


def test_a_wrong_confirmation_records_nothing(study, learners):
    with pytest.raises(CommandError, match="type “LA”"):
        command("withdraw_learner", "--study", study.name, "--learner", "LA", "--confirm", "LB")
    assert not study.consents.exists()


def test_a_call_for_help_in_the_answer_box_reaches_the_teacher_and_can_be_erased(learners, practice, teacher):
    practice.kind, practice.answer = "fraction", "1/2"
    practice.save()
    exercise = current_exercise(learners[0])
    for _repeat in range(2):
        answer_exercise(exercise, "죽고 싶어요", try_number=1)
    with pytest.raises(Refusal):
        answer_exercise(exercise, "아 ㅅㅂ", try_number=1)
    kept = Alert.objects.get().source
    assert (kept.written, kept.flags) == ("죽고 싶어요\n아 ㅅㅂ", ["distress", "harmful"])
    redact(exercise, by=teacher)
    assert not tables_holding("죽고")
