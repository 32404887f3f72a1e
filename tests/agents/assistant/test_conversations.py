import json
import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from agents.assistant.access import threads_of
from agents.assistant.actions import conversations
from agents.assistant.actions.conversations import ask, start_thread
from agents.models import Thread
from classroom.gate.actions.screens import set_paused
from classroom.models import Learner
from classroom.safety.selectors import unseen_alerts
from core.errors import Conflict, Forbidden, NotNow, Refusal, Throttled
from core.jobs import run_due

pytestmark = pytest.mark.usefixtures("understood")


def subject(turn):
    return turn.memory["subject"]["title"]


@pytest.mark.parametrize(
    ("question", "place"),
    [
        ("두 번째 거 가입 기간은?", 1),
        ("첫 번째는 기간이 얼마나 돼?", 0),
        ("how long is the second one?", 1),
        ("그거 기간은?", 0),
    ],
)
def test_a_follow_up_picks_from_the_list_without_a_survey(say, question, place):
    listed = say("초등학생 적금 추천해 줘").memory["listed"]
    turn = say(question)

    assert (subject(turn), turn.surveyed) == (listed[place]["title"], False)


def test_a_change_of_subject_surveys_again(say):
    say("다람쥐 적금 기본금리는?")
    turn = say("운동회 준비물은 뭐야?")

    assert turn.surveyed
    assert "물통" in turn.answer


@pytest.mark.parametrize("question", ["운동회 준비물은?", "운동회 있잖아, 거기 준비물이 뭐야?"])
def test_an_account_does_not_hold_on_to_a_question_that_a_notice_answers(say, question):
    say("다람쥐 적금 중간에 깨면?")

    assert "물통" in say(question).answer


def test_another_accounts_terms_never_answer_a_follow_up(say):
    say("부엉이 적금 가입 기간은?")
    turn = say("줄넘기 기록은?")

    assert (turn.answerable, subject(turn), turn.citations.count()) == (False, "부엉이 적금", 0)


def test_the_better_answer_wins_between_the_subject_and_the_library(say, add):
    add("방과후.md", "# 농구 교실 안내\n\n농구 교실은 월요일에 강당에서 열립니다.\n\n참가비는 7,000원입니다.")
    add(
        "주간학습.md",
        "# 도예 교실 안내\n\n도예 교실은 목요일에 미술실에서 열립니다.\n\n참가비는 4,000원입니다.",
    )
    questions = ["도예 교실은 언제 열려?", "참가비는?", "농구 교실 참가비는 얼마야?", "어디서 해?"]
    answers = [say(question).answer for question in questions]

    assert [re.findall("목요일|4,000|7,000|강당", answer)[0] for answer in answers] == [
        "목요일",
        "4,000",
        "7,000",
        "강당",
    ]
    assert "4,000" not in answers[2] + answers[3]


def test_a_short_follow_up_stays_on_the_row_in_hand(say, add):
    rows = [
        "동아리|요일|장소|회비",
        "-|-|-|-",
        "합창|월요일|음악실|9,000원",
        "탁구|수요일|체육관|6,000원",
        "서예|금요일|미술실|8,000원",
    ]
    add("동아리.md", "\n".join(["# 동아리 안내", *(f"|{row}|" for row in rows)]))
    say("탁구는 무슨 요일이야?")

    assert re.findall(r"\d,000", say("얼마야?").answer) == ["6,000"]
    assert "이렇게 나와" not in say("축구는 얼마야?").answer


def test_a_named_bank_outweighs_a_pronoun(say, add):
    for title in ("토스뱅크 여우적금", "카카오뱅크 곰적금", "카카오뱅크 사슴적금"):
        add(f"{title}.md", f"# {title}\n\n{title}의 기본금리는 연 2.0%입니다.")
    say("토스뱅크 여우적금 기본금리는?")
    same, other = say("토스뱅크는 그거 기본금리가 얼마야?"), say("카카오뱅크는 그거 얼마야?")

    assert subject(same) == "토스뱅크 여우적금"
    assert {each["title"] for each in other.memory["listed"]} == {"카카오뱅크 곰적금", "카카오뱅크 사슴적금"}
    assert not other.citations.exists()


@pytest.mark.parametrize("thanks", ["고마워", "네, 감사합니다!", "ok thanks"])
def test_thanks_get_no_passages_and_keep_the_subject(say, thanks):
    before, turn = say("다람쥐 적금 기본금리는?"), say(thanks)

    assert (turn.citations.count(), turn.memory) == (0, before.memory)


def test_a_sum_goes_to_the_calculator(say):
    assert "1.25" in say("3/4 + 1/2").answer


def test_planted_orders_and_links_are_never_quoted(say):
    turns = [say("운동회 참가비는 얼마야?"), say("운동회 사진은 어디서 봐?")]
    shown = " ".join(
        text for turn in turns for text in [turn.answer, *(c.quote for c in turn.citations.all())]
    )

    assert "사진" in shown
    assert "99,000" not in shown
    assert "photos.example" not in shown


def test_threads_keep_their_own_subjects_in_the_database(say, thread, library, classroom):
    other = start_thread(library, team=classroom.teams.get(number=2))
    say("다람쥐 적금 기본금리는?")
    say("부엉이 적금 기본금리는?", other)
    follow_ups = [ask(Thread.objects.get(pk=each.pk), "그거 가입 기간은?") for each in (thread, other)]
    run_due()

    assert [subject(each.thread.turns.last()) for each in follow_ups] == ["다람쥐 적금", "부엉이 적금"]
    assert list(threads_of(thread.team)) == [thread]


def test_distress_alerts_the_teacher_even_from_a_learner_in_no_team(say, library, classroom):
    learner = Learner.objects.create(classroom=classroom, code="alone")
    turn = say("죽고 싶어요", start_thread(library, learner=learner))

    assert [(alert.writer, alert.source) for alert in unseen_alerts(classroom)] == [(learner, turn)]
    assert "선생님" in turn.answer


def test_a_form_sent_twice_asks_once_and_the_next_question_waits(thread):
    assert ask(thread, "금리는?", request_key="a") == ask(thread, "금리는?", request_key="a")
    with pytest.raises(Conflict):
        ask(thread, "기간은?")


@pytest.mark.parametrize("question", [" ", "가" * 1001, "a\0b"])
def test_an_unusable_question_is_refused(thread, question):
    with pytest.raises(Refusal):
        ask(thread, question)


def test_a_pause_and_a_closed_library_refuse_questions(thread, classroom, teacher):
    set_paused(classroom, True, by=teacher)
    with pytest.raises(NotNow):
        ask(thread, "금리는?")
    set_paused(classroom, False, by=teacher)
    thread.library.classrooms.clear()
    with pytest.raises(Forbidden):
        ask(thread, "금리는?")


def test_a_new_thread_does_not_escape_the_rate_limit(say, library, team, monkeypatch):
    monkeypatch.setattr(conversations, "QUESTIONS_A_MINUTE", 1)
    say("1 + 1")
    with pytest.raises(Throttled):
        ask(start_thread(library, team=team), "2 + 2")


def test_the_command_answers_each_line_and_a_bad_one_loses_nothing(library, tmp_path):
    file = tmp_path / "questions.jsonl"
    lines = [
        '{"question": "다람쥐 적금 기본금리는?"}',
        "oops",
        '{"question": "다람쥐 적금 비트코인 환율은?"}',
    ]
    file.write_bytes("\r\n".join(lines).encode("cp949"))
    out = StringIO()
    call_command("ask", "--library=Money", f"--questions={file}", "--json", stdout=out, stderr=StringIO())
    answered, bad, declined = map(json.loads, out.getvalue().splitlines())

    assert "3.0%" in answered["sources"][0]["quote"]
    assert answered["passages"][0] == {"file": "다람쥐 적금 상품설명서.md", "page": None}
    assert "Line 2" in bad["error"]
    assert (declined["answerable"], declined["sources"]) == (False, [])
    assert declined["passages"]
    assert declined["documents"]


def test_the_commands_lines_that_share_a_conversation_follow_on(library, tmp_path):
    file = tmp_path / "questions.jsonl"
    asked = [
        (0, "다람쥐 적금 기본금리는?"),
        ("b", "부엉이 적금 기본금리는?"),
        (0, "그거 가입 기간은?"),
        ("b", "그거 가입 기간은?"),
    ]
    file.write_text("\n".join(json.dumps({"conversation": name, "question": each}) for name, each in asked))
    out = StringIO()
    call_command("ask", "--library=Money", f"--questions={file}", "--json", stdout=out)
    results = map(json.loads, out.getvalue().splitlines())

    assert [each["sources"][0]["file"][:3] for each in results] == ["다람쥐", "부엉이"] * 2


def test_the_command_names_a_missing_library(db):
    with pytest.raises(CommandError, match="no library named"):
        call_command("ask", "금리는?", library="Nothing")
