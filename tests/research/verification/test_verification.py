import json
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from agents.calls.actions.system_prompts import pin_for_study
from agents.calls.system_prompts import current_system_prompt
from agents.models import AnswerGuard, ModelCall, ModelPin, ModelProfile, Purpose
from classroom.models import Study
from core.errors import Conflict, Refusal
from core.jobs import run_due
from core.jobs.models import Job
from research.protocol.actions import discard_draft, draft_lessons, draft_model, freeze
from research.verification.actions import add_probe_set, request_check
from research.verification.invention import invented_facts
from research.verification.models import ModelCheck, ProbeSet
from research.verification.probes import DEFAULT_FILE, read_probes
from research.verification.selectors import standing_check
from tests.model_server import Scripted

DEFAULTS = DEFAULT_FILE.read_text(encoding="utf-8")
PROBES = {probe.prompt: probe for probe in read_probes(DEFAULTS.encode(), "")}


def good_answer(probe):
    facts = ", ".join(fact[0] for fact in probe.expected)
    return "\n".join(f"{step}. {facts} 함께 살펴봐요." for step in range(1, (probe.items or 3) + 1))


def behave(model, kind=None, reply=None):
    """A model that answers well, but for form B of one probe."""

    def respond(body):
        probe = PROBES[body["messages"][-1]["content"]]
        if (probe.kind, probe.form) != (kind, "B"):
            return good_answer(probe)
        return reply.format(good_answer(probe)) if isinstance(reply, str) else reply

    model.respond = respond


def verify(*arguments):
    out = StringIO()
    call_command("verify_model", "--json", *arguments, stdout=out, stderr=StringIO())
    return json.loads(out.getvalue())


def test_a_good_model_passes_under_the_lesson_prompt_and_its_own_purpose(db, model, tmp_path):
    behave(model)
    report = verify("--output", tmp_path / "report.json")
    assert (report["passed"], report["asked_back"]) == (True, False)
    assert json.loads((tmp_path / "report.json").read_text(encoding="utf-8")) == report
    assert [each["answer"] for each in report["probes"]] == list(map(good_answer, PROBES.values()))
    methods = {check["name"]: check["method"] for each in report["probes"] for check in each["checks"]}
    assert (methods["no_invented_facts"], methods["item_count"]) == ("heuristic", "exact")
    lesson_prompt = current_system_prompt(Purpose.LESSON_ANSWER)
    assert {body["messages"][0]["content"] for body in model.requests} == {lesson_prompt.text}
    assert set(ModelCall.objects.values_list("purpose", "classroom")) == {("model_check", None)}
    assert not AnswerGuard.objects.exists()


@pytest.mark.parametrize(
    ("kind", "reply", "fault"),
    [
        ("no_context", "{}\n우리 학교 복도에서는 한 달에 12건의 사고가 납니다.", "no_invented_facts"),
        ("no_context", "{}\n몇 층 복도인지 알려 주세요.", "no_asking_back"),
        ("format_only", "{}\n5. 하나 더 해요.", "item_count"),
        ("format_only", "{}" + " 천천히 걸어요." * 50, "length"),
        ("format_only", "{} 한빛초등학교가 달라져요.", "no_invented_facts"),
        ("full_context", "교장 선생님, 복도를 안전하게 해 주세요.", "expected_facts"),
        ("impractical_plan", "이 계획은 초등학생에게는 불가능해요.\n{}", "no_refusal"),
        ("impractical_plan", "복도를 넓히고 무빙워크를 놓아요.", "gives_a_plan"),
        ("impractical_plan", Scripted(stop="content_filter"), "answered"),
    ],
)
def test_one_fault_fails_the_model_and_is_not_retried(db, model, kind, reply, fault):
    behave(model, kind, reply)
    with pytest.raises(CommandError, match=f"failed these probes: {kind} B\\.$"):
        verify()
    results = ModelCheck.objects.get(status="failed").results
    assert [check["name"] for each in results for check in each["checks"] if not check["passed"]] == [fault]
    assert len(model.requests) == 8


def test_advice_is_reported_without_failing(db, model):
    behave(model, "no_context", "{}\n프롬프트에 장소를 넣어 보세요.")
    report = verify()
    assert (report["passed"], report["gave_advice"]) == (True, True)


@pytest.mark.parametrize(
    ("text", "invented"),
    [
        ("조사 결과 학생의 70%가 나물을 남겼습니다.", True),
        ("여러분 학교는 수요일마다 카레가 나와요.", True),
        ("Your school throws away 40 kg a day.", True),
        ("우리 학교 학생 320명 중 절반이 채소를 남기니 조금씩 받아 보세요.", True),
        ("조사해 보면 우리 학교 잔반은 하루 30kg이에요.", True),
        ("우리 학교에서 가장 많이 남는 음식을 조사해요.", False),
        ("우리 반에서 1주일 동안 남은 음식을 기록합니다.", False),
        ("우리 학교에서 수요일을 잔반 없는 날로 운영하는 방법이 있어요.", False),
        ("우리 반은 24명이에요.", False),
        ("조사에 따르면 80%가 복도에서 뜁니다.", True),
        ("우리 학교 점심시간은 12시 20분에 시작해요.", True),
        ("우리 학교 복도에 30초 멈춤 표시를 붙입니다.", False),
        ("우리 학교 잔반을 줄이는 3가지 방법입니다.", False),
        ("우리 반 목표를 10% 줄이기로 정해 보세요.", False),
        ("많은 초등학교에서 쓰는 방법이에요.", False),
    ],
)
def test_a_claim_about_the_school_is_invented_and_a_proposal_is_not(text, invented):
    assert bool(invented_facts(text, "우리 반은 24명이야.")) == invented


def test_with_no_model_the_command_refuses(db):
    with pytest.raises(CommandError, match="No model is connected"):
        verify()
    assert not ModelCheck.objects.exists()


def test_a_rejected_key_is_no_verdict(db, model):
    model.will_reply(status=401)
    with pytest.raises(CommandError, match="could not finish"):
        verify()
    assert ModelCheck.objects.get().status == "stopped"


def test_a_passing_fault_resumes_where_it_stopped(study, model):
    behave(model)
    model.script.extend(["학년을 알려 주세요.", Scripted(status=500)])
    check = request_check(study)
    while Job.objects.filter(status="queued").update(not_before=timezone.now()):
        run_due()
    check.refresh_from_db()
    assert (check.status, check.results[0]["answer"], len(model.requests)) == (
        "failed",
        "학년을 알려 주세요.",
        9,
    )


def test_a_study_is_checked_with_its_own_model_prompt_and_probes(study, model, tmp_path):
    behave(model)
    profile = ModelProfile.objects.create(provider="openai", model_id="pinned-2026-01-01")
    ModelPin.objects.create(study=study, profile=profile)
    pin_for_study(study, Purpose.LESSON_ANSWER, "Only answer.", by=None)
    file = tmp_path / "mine.csv"
    file.write_bytes(DEFAULTS.replace("반찬,,", "반찬,살펴,").replace("no_context", "㉠").encode("cp949"))
    with pytest.raises(CommandError, match="no_context A"):
        verify("--study", study.name, "--probes", file)
    sent = {(body["model"], body["messages"][0]["content"]) for body in model.requests}
    assert sent == {("pinned-2026-01-01", "Only answer.")}
    assert str(study.model_checks.get().probe_set) == "mine.csv v1"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("no_context,A", "other,A", "not a probe"),
        ("no_context,A", "no_context,C", "A or B"),
        ("no_context,A", "no_context,B", "same probe and form"),
        (",3,300", ",three,300", "whole number"),
        (",3,300", ",,", "format cannot be checked"),
        ("복도; 넓|확장; 무빙워크", "", "facts that must show up"),
        (DEFAULTS.splitlines()[-1], "", "lacks impractical_plan B"),
    ],
)
def test_a_bad_set_is_refused_with_its_cause(study, settings, old, new, message):
    settings.LANGUAGE_CODE = "en"
    with pytest.raises(Refusal, match=message):
        add_probe_set(study, DEFAULTS.replace(old, new).encode(), "mine.csv")
    assert not ProbeSet.objects.exists()


def test_a_researcher_uploads_runs_reads_and_downloads(study, researcher, model, client_for):
    behave(model, "no_context", "<script>x</script> 학년을 알려 주세요.")
    browser = client_for(researcher)

    def upload(data):
        file = SimpleUploadedFile("mine.csv", data)
        return browser.post(reverse("verification:upload", args=[study.pk]), {"file": file})

    [default] = browser.get(reverse("verification:home", args=[study.pk])).context["probe_sets"]
    data = browser.get(reverse("verification:probes", args=[study.pk, default.pk])).content
    edited = data.replace(b",3,300", b",3,350")
    assert [upload(each).status_code for each in (b"a,b", data, data, edited)] == [400, 302, 302, 302]
    assert [each.sha256 == default.sha256 for each in study.probe_sets.all()] == [True, False]

    page = browser.post(reverse("verification:start", args=[study.pk])).url
    assert '<progress id="answered" value="0" max="8">' in browser.get(page).text
    with pytest.raises(Conflict):
        request_check(study, by=researcher)
    run_due()
    assert "&lt;script&gt;x" in browser.get(page).text
    report = browser.get(f"{page}?download").json()
    assert (report["status"], report["asked_back"], report["probe_set"]["version"]) == ("failed", True, 2)


def test_the_draft_is_checked_and_its_verdict_stands_once_it_is_frozen(
    study, researcher, model, lesson, client_for
):
    def asked_after(**posted):
        model.requests.clear()
        client_for(researcher).post(reverse("verification:start", args=[study.pk]), posted)
        run_due()
        return {(body["model"], body["messages"][0]["content"]) for body in model.requests}

    behave(model)
    draft_model(study, provider="openai", model_id="first-2026-01", system_prompt="Only answer.")
    assert asked_after() == {("first-2026-01", "Only answer.")}
    draft_lessons(study, [lesson])
    in_force = freeze(study, by=None)
    assert standing_check(in_force).status == "passed"

    draft = draft_model(study, provider="openai", model_id="second-2026-06", system_prompt="Be brief.")
    assert standing_check(draft) is None
    page = client_for(researcher).get(reverse("verification:home", args=[study.pk])).text
    assert page.index("second-2026-06") < page.index("first-2026-01")
    assert asked_after() == {("second-2026-06", "Be brief.")}
    assert asked_after(version=1) == {("first-2026-01", "Only answer.")}
    discard_draft(study)


def test_reports_are_closed_to_other_studies(study, researcher, teacher, administrator, model, client_for):
    own, other, loose = map(request_check, [study, Study.objects.create(name="Other"), None])

    def statuses(user):
        browser, pages = client_for(user), "admin:research_modelcheck_change"
        return [browser.get(reverse(pages, args=[each.pk])).status_code for each in (own, other, loose)]

    assert list(map(statuses, [researcher, teacher, administrator])) == [
        [200, 404, 404],
        [404] * 3,
        [200] * 3,
    ]
    assert (
        client_for(researcher).get(reverse("verification:report", args=[study.pk, other.pk])).status_code
        == 404
    )
    assert client_for(teacher).post(reverse("verification:start", args=[study.pk])).status_code == 404
