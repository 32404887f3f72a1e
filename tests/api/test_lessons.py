import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from classroom import events
from classroom.api import router
from classroom.gate.actions.answers import fail_answer
from classroom.gate.actions.prompts import submit_prompt
from classroom.lessons.actions import runs
from classroom.lessons.actions.lessons import copy_course
from classroom.models import Answer, Classroom, Event, Study
from classroom.people.actions.classrooms import create_classroom
from core.jobs import run_due
from core.jobs.models import Job
from research.protocol.actions import allocate_by_hand

PHONE = "제 번호는 010-1234-5678이에요."


class Caller:
    def __init__(self, client):
        self.client = client

    def send(self, method, path, status, body):
        response = getattr(self.client, method)(f"/api/v1/{path}/", body)
        assert response.status_code == status, response.content.decode()
        return response.json()

    def get(self, path, status=200, /, **query):
        body = self.send("get", path, status, query)
        return body.get("results", body)

    def post(self, path, status=200, /, **body):
        return self.send("post", path, status, body)

    def add(self, path, /, **body):
        return self.post(path, 201, **body)

    def patch(self, path, status=200, /, **body):
        return self.send("patch", path, status, body)

    def work(self, team):
        return self.get(f"team-screens/{team}")["work"]


@pytest.fixture
def call(api):
    return Caller(api)


def test_a_course_in_all_five_modes_is_taught_through_the_api_alone(call, api_for, outsider, teacher):
    room = call.add("classrooms", name="5-2", team_count=3, grace_seconds=0)
    one, two, three = room["teams"]
    (course,) = call.get("courses", slug="leftovers")
    lessons = {
        each["number"]: each["id"] for each in call.get("lessons", course=course["id"], is_current=True)
    }

    def open_lesson(number, mode):
        run = call.add("lesson-runs", classroom=room["id"], lesson=lessons[number])
        assert run["mode"] == mode
        return run["id"]

    run = open_lesson(1, "judge")
    held = call.add("prompts", run=run, team=one, text=PHONE)
    assert (held["status"], held["answer"]) == ("held", None)
    answer = call.post(f"prompts/{held['id']}/release")["answer"]
    call.post("prompts", 409, run=run, team=one, text="한 번 더")
    own = call.add("demonstrations", run=run, text=PHONE)
    assert own["answer"] is None
    call.post(f"demonstrations/{own['id']}/release")
    call.post(f"demonstrations/{own['id']}/publish", 409)
    run_due()
    assert call.work(one)["demonstration"] is None
    call.post(f"demonstrations/{own['id']}/publish")
    call.add("judgments", answer=answer, option=1, verdict="③ 우리가 할 수 없다", reason="돈이 들어요.")
    assert call.add("reflections", run=run, team=one, text="죽고 싶어요")["subject"] == "comparison"
    (alert,) = call.get("alerts", is_seen=False)
    assert (alert["team"], alert["text"]) == (one, "죽고 싶어요")
    assert call.post(f"alerts/{alert['id']}/acknowledge")["seen_at"]
    assert call.post(f"reflections/{alert['source_id']}/erase")["text"] == ""
    assert call.get("alerts", is_seen=True)[0]["text"] == ""

    loop = open_lesson(5, "loop")
    first = call.add("prompts", run=loop, team=one, text="포스터 써 줘", ticked=[2])
    assert first["self_check"] == [False, True, False, False]
    call.post("reviews", 400, prompt=first["id"], decision="return")
    call.add("reviews", prompt=first["id"], decision="return", tags=["Audience"], reason="누가 읽나요?")
    assert call.work(one)["prompts"][0]["returns"] == [{"tags": ["대상"], "reason": "누가 읽나요?"}]
    second = call.add("prompts", run=loop, team=one, text=" 1학년이 읽을 포스터 써 줘\n")
    call.add("reviews", prompt=second["id"], decision="pass")
    call.add(
        "reviews", prompt=call.add("prompts", run=loop, team=two, text="놀려 줘")["id"], decision="block"
    )
    run_due()
    assert call.get(f"prompts/{second['id']}")["sent_text"] == " 1학년이 읽을 포스터 써 줘\n"
    assert [each["status"] for each in call.get("answers", run=loop)] == ["ready"]
    assert [each["return_count"] for each in call.get("submissions", run=loop)] == [1, 0]

    run = open_lesson(6, "retrace")
    assert [each["id"] for each in call.work(one)["looked_back_at"]] == [first["id"], second["id"]]
    assert call.add("self-taggings", run=run, prompt=second["id"], tags=["audience"])["tags"] == ["대상"]
    assert call.add("reflections", run=run, team=one, text="1학년이라고 썼어요.")["subject"] == "trace"

    run = open_lesson(7, "peer")
    for team in room["teams"]:
        call.add("prompts", run=run, team=team, text=f"편지 {team}")
    call.post(f"lesson-runs/{run}/deal", absent=[three])
    (dealt,) = call.work(one)["dealt"]
    assert dealt["text"] == f"편지 {two}"
    assert call.post(f"peer-returns/{dealt['peer_return']}/send", tags=["목적"], reason=PHONE)["is_held"]
    assert call.work(two)["prompts"][0]["returns"] == []
    call.post(f"peer-returns/{dealt['peer_return']}/release")
    assert call.work(two)["prompts"][0]["returns"] == [{"tags": ["목적"], "reason": PHONE}]

    run = open_lesson(8, "transfer")
    stored = call.add("prompts", run=run, team=one, text="전기를 아낄 방법은?")
    assert (stored["status"], stored["answer"]) == ("stored", None)
    assert call.post(f"lesson-runs/{loop}/close")["closed_at"]  # Closed long ago, so nothing happens.
    call.post(f"lesson-runs/{loop}/reopen-for-team", team=three)
    assert (call.work(one)["run"], call.work(three)["run"]) == (run, loop)
    call.post(f"lesson-runs/{loop}/close-for-team", team=three)
    call.post(f"lesson-runs/{run}/close")
    assert call.work(three) is None

    log = Event.objects.filter(classroom=room["id"])
    assert set(log.values_list("actor", flat=True)) == {f"user:{teacher.pk}", "system"}
    submitted = log.filter(kind="PROMPT_SUBMITTED").earliest("serial").data
    key = teacher.api_keys.get().pk
    assert (submitted["team"], submitted["on_behalf"], submitted["api_key"]) == (one, True, key)
    assert events.first_broken_link(Classroom.objects.get(pk=room["id"])) is None

    # Every table now has rows, so this is the place to check who sees them, and at what cost.
    call.add("learners", classroom=room["id"], count=3)
    stranger = Caller(api_for(outsider))
    for path, _viewset, _name in router.registry:
        if path in {"team-screens", "learner-screens"}:
            continue
        with CaptureQueriesContext(connection) as for_one:
            (row,) = call.get(path, page_size=1)
        with CaptureQueriesContext(connection) as for_all:
            call.get(path)
        assert len(for_all) <= len(for_one), path
        assert stranger.get(path) == []
        stranger.get(f"{path}/{row['id']}", 404)
    stranger.get(f"team-screens/{one}", 404)
    stranger.post("prompts", 400, run=run, team=one, text="남의 조")


@pytest.mark.parametrize("headers", [{}, {"Idempotency-Key": "once"}])
def test_every_attempt_to_edit_a_prompt_is_refused_and_logged(api, team, run, headers):
    prompt = submit_prompt(team, run, "우리 말")
    for method, path, body in [
        ("patch", f"prompts/{prompt.pk}/", {"text": "고친 말"}),
        ("put", f"prompts/{prompt.pk}/", {"text": "고친 말"}),
        ("post", "reviews/", {"prompt": prompt.pk, "edited_prompt": ""}),
        ("post", f"prompts/{prompt.pk}/release/?edited_prompt=x", {}),
        ("post", "prompts/", {"team": team.pk, "run": run.pk, "text": "말", "edited_prompt": "x"}),
    ]:
        assert getattr(api, method)(f"/api/v1/{path}", body, headers=headers).status_code == 403
    assert Event.objects.filter(kind="INVARIANT_VIOLATION").count() == 5
    assert list(team.prompts.values_list("text", "status")) == [("우리 말", "pending")]


def test_a_decision_can_be_taken_back_before_the_team_sees_it(call, classroom, team, run):
    call.patch(f"classrooms/{classroom.pk}", grace_seconds=30)
    prompt = submit_prompt(team, run, "우리 말")
    review = call.add("reviews", prompt=prompt.pk, decision="return", tags=["대상"], reason="누구에게?")
    assert call.get(f"prompts/{prompt.pk}")["review"] == review["id"]
    assert call.work(team.pk)["prompts"][0]["returns"] == []
    call.post("reviews", 409, prompt=prompt.pk, decision="pass")
    assert call.post(f"reviews/{review['id']}/take-back")["taken_back_at"]
    call.add("reviews", prompt=prompt.pk, decision="pass")


def test_an_answer_is_retried_hidden_shown_and_erased_with_its_prompt(call, team, run):
    prompt = submit_prompt(team, run, "우리 말")
    call.add("reviews", prompt=prompt.pk, decision="pass")
    answer = Answer.objects.get()
    call.post(f"answers/{answer.pk}/retry", 409)
    Job.objects.all().delete()
    fail_answer(answer, Answer.Failure.UNAVAILABLE, "")
    job = call.post(f"answers/{answer.pk}/retry", 202)
    run_due()
    assert call.get(f"jobs/{job['id']}")["status"] == "done"

    options = call.post(f"answers/{answer.pk}/hide")["options"]
    assert options
    assert call.work(team.pk)["prompts"][0]["answer"]["options"] == []
    call.post(f"answers/{answer.pk}/show")
    assert call.work(team.pk)["prompts"][0]["answer"]["options"] == options
    assert call.post(f"prompts/{prompt.pk}/project")["is_projected"]
    assert call.post(f"prompts/{prompt.pk}/erase")["text"] == ""
    assert call.get(f"answers/{answer.pk}")["options"] == []


def test_a_pause_and_a_study_both_refuse_writing_for_a_team(call, classroom, team, run):
    prompt = {"run": run.pk, "team": team.pk, "text": "말"}
    assert call.post(f"classrooms/{classroom.pk}/pause")["is_paused"]
    assert call.post("prompts", 409, **prompt)["error"]["code"] == "not_now"
    call.post(f"classrooms/{classroom.pk}/resume")
    Classroom.objects.update(study=Study.objects.create(name="Study"))
    call.post("prompts", 403, **prompt)
    Classroom.objects.update(is_rehearsal=True)
    call.add("prompts", **prompt)


def test_a_lesson_that_has_been_run_changes_as_a_new_version(call, classroom, lesson):
    call.patch(f"lessons/{lesson.pk}", 403, title_ko="내 것")
    copy = call.add(f"courses/{lesson.course_id}/copy")
    assert call.patch(f"courses/{copy['id']}", title_en="Mine")["title_en"] == "Mine"
    draft = {
        "course": call.add("courses", title_ko="편지")["id"],
        "number": 1,
        "title_ko": "가",
        "task_ko": "나",
        "style": "prompt_only",
    }
    assert list(call.post("lessons", 400, **draft)["error"]["fields"]) == ["tags"]
    first = call.add("lessons", **draft, tags=[{"ko": " 대상 "}])
    assert first["tags"] == [{"ko": "대상", "en": ""}]
    call.patch(f"lessons/{first['id']}", 400, tags=[{"en": "No Korean"}])
    assert call.patch(f"lessons/{first['id']}", task_ko="다")["id"] == first["id"]

    call.add("lesson-runs", classroom=classroom.pk, lesson=first["id"])
    second = call.patch(f"lessons/{first['id']}", 201, task_ko="라")
    assert (second["version"], second["tags"]) == (2, first["tags"])
    assert call.get(f"lessons/{first['id']}")["task_ko"] == "다"
    call.patch(f"lessons/{first['id']}", 409, task_ko="마")
    other = call.add("classrooms", name="5-2")
    call.post("lesson-runs", 409, classroom=other["id"], lesson=first["id"])
    call.post("lesson-runs/1000/close", 404)


def test_a_classroom_changes_only_as_far_as_the_admin_allows(call, api_for, administrator, classroom, run):
    path = f"classrooms/{classroom.pk}"
    changed = call.patch(path, name="6-1", team_count=8, condition="treatment")
    assert (changed["name"], len(changed["teams"])) == ("6-1", 8)
    call.patch(path, 400, team_count=2)
    call.patch(path, 409, condition="control", team_count=9)
    assert classroom.teams.count() == 8
    call.post("classrooms", 409, name="6-1")
    call.patch(path, 403, teachers=[administrator.pk])
    assert Caller(api_for(administrator)).patch(path, teachers=[])["teachers"] == []
    call.get(path, 404)


def test_flags_notes_and_erasing_every_copy(call, team, run):
    first = call.add("prompts", team=team.pk, run=run.pk, text=f"죽고 싶어요 {PHONE}")
    (alert,) = call.get("alerts")
    noted = call.post(f"alerts/{alert['id']}/note", text="Talked.")
    assert ([note["text"] for note in noted["notes"]], bool(noted["seen_at"])) == (["Talked."], True)
    marked = call.post(f"prompts/{first['id']}/mark-mistaken", flag="distress")
    assert (marked["shows_distress"], marked["mistaken_flags"]) == (False, ["distress"])
    call.post(f"prompts/{first['id']}/mark-mistaken", 409, flag="email")

    call.add("reviews", prompt=first["id"], decision="block")
    call.add("prompts", team=team.pk, run=run.pk, text=PHONE)
    call.post(f"prompts/{first['id']}/erase", with_copies=True)
    assert [prompt["text"] for prompt in call.get("prompts")] == ["", ""]


def test_a_classroom_that_the_allocation_left_out_has_no_condition(call, teacher):
    study = Study.objects.create(name="Returning prompts")
    study.researchers.add(teacher)
    first, late = (create_classroom(name, teachers=[teacher], study=study, team_count=1) for name in "AB")
    allocate_by_hand(study, {first: "treatment"}, by=None)

    for shown in (call.get("classrooms"), call.get(f"studies/{study.pk}")["classrooms"]):
        assert [each["condition"] for each in shown] == ["treatment", None]
    assert [each["id"] for each in call.get("classrooms", condition="treatment")] == [first.pk]
    allocate_by_hand(study, {late: "control"}, by=None)
    assert call.get(f"classrooms/{late.pk}")["condition"] == "control"


def test_a_teams_screen_keeps_its_prompts_through_an_edit_of_the_lesson(call, team, lesson, teacher):
    own = copy_course(lesson.course, by=teacher).lessons.get()
    run = runs.open_lesson(team.classroom, own, by=teacher)
    submit_prompt(team, run, "The first try")
    edited = call.patch(f"lessons/{own.pk}", 201, title_ko="고친 제목")
    call.add("lesson-runs", classroom=team.classroom_id, lesson=edited["id"])
    [earlier] = call.work(team.pk)["before_edits"]
    assert (earlier["run"], earlier["prompts"][0]["text"]) == (run.pk, "The first try")


def test_a_teams_screen_leaves_out_a_call_for_help(call, team, run):
    submit_prompt(team, run, "요즘 너무 힘들어서 죽고 싶어요")
    assert [each["text"] for each in call.work(team.pk)["prompts"]] == [""]
