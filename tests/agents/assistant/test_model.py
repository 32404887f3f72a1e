import json
import re
from decimal import Decimal
from types import SimpleNamespace

import pytest

from agents.assistant.actions.conversations import ask
from agents.assistant.agent import MAX_TOOL_ROUNDS
from agents.assistant.evidence import Evidence
from agents.assistant.jobs import HISTORY_TURNS
from agents.assistant.memory import Subject
from agents.calls.actions.caps import set_daily_cap
from agents.models import ModelCall, PipelineTrace, TraceStep
from classroom.events import first_broken_link
from classroom.safety.actions.redaction import redact
from core.jobs import run_due
from core.language import Cause, Reader, Role, Unavailable
from knowledge.library.actions import set_summary
from tests.model_server import Scripted

pytestmark = pytest.mark.usefixtures("understood")

RATE = "다람쥐 적금 기본금리는?"
BASE = "기본금리는 연 3.0%입니다."
LIMIT = "다람쥐 적금 저축 금액은?"
AGE = "다람쥐 적금 가입 대상은?"


def passage_with(body, words):
    data = json.loads(
        re.search("<data>(.*)</data>", next(m for m in body["messages"] if m["role"] == "user")["content"])[1]
    )
    return next((each["passage"] for each in data["passages"] if words in each["text"]), "P1")


def claiming(text, quote=None, calculation=None):
    """A model that gives this answer however often it is asked."""

    def respond(body):
        citations = [{"passage": passage_with(body, quote), "quote": quote}] if quote else []
        claim = {"text": text, "citations": citations, "calculation": calculation}
        return Scripted(calls=[("answer", {"answerable": True, "claims": [claim]})])

    return respond


@pytest.mark.parametrize(
    ("question", "text", "quote"),
    [
        (RATE, "다람쥐 적금의 기본금리는 연 3%예요.", "기본금리는 연3.0% 입니다"),
        ("What is the base rate of 다람쥐 적금?", "The base rate is 3.0% a year.", BASE),
        ("다람쥐 적금 일부 출금 돼?", "돈을 일부만 출금할 수는 없어요.", "일부 출금은 할 수 없습니다."),
        ("다람쥐 적금 저축 금액은?", "한 달에 삼십만 원까지 넣을 수 있어요.", "저축 금액: 매월 30만원 이하"),
        (
            "부엉이 적금 최고금리는?",
            "6개월 최고금리는 연 2.4%예요.",
            "6개월 | 기본금리: 연 2.0% | 최고금리: 연 2.4%",
        ),
        ("운동회 준비물은?", "운동회에는 물통과 모자를 가져가면 돼요.", "운동회 준비물은 물통과 모자입니다."),
    ],
)
def test_a_faithful_answer_is_shown(say, model, question, text, quote):
    model.respond = claiming(text, quote)
    turn = say(question)

    assert (turn.writer, turn.fallback, turn.answer) == ("model", "", f"{text} [1]")


@pytest.mark.parametrize(
    ("question", "text", "quote", "whole"),
    [
        (RATE, "기본금리는 연 5%예요.", BASE, BASE),
        (RATE, "기본금리는 연 오 퍼센트예요.", BASE, BASE),
        (RATE, "기본금리는 3개월이에요.", BASE, BASE),
        ("다람쥐 적금 기본금리 9% 맞지?", "기본금리는 연 9%예요.", BASE, BASE),
        (LIMIT, "저축 금액은 매월 100만원 이하예요.", "매월 30만원 이하", "매월 30만원 이하"),
        (LIMIT, "저축 금액은 매월 최소 30만원이에요.", "매월 30만원 이하", "매월 30만원 이하"),
        (LIMIT, "저축 금액은 매월 30만원이에요.", "저축 금액: 매월 30만원", "매월 30만원 이하"),
        (AGE, "가입 대상은 4세 미만 초등학생이에요.", "4세 미만의 초등학생", "만 14세 미만"),
        (AGE, "가입 대상은 만 14세 이하 초등학생이에요.", "만 14세 미만의 초등학생", "만 14세 미만"),
        (AGE, "가입 대상은 만 14세 이상이에요.", "가입 대상: 만 14세", "만 14세 미만"),
        (RATE, "우대금리는 연 3.0%예요.", "연 3.0%", BASE),
        (RATE, "기본금리는 연 3.0% 이상이에요.", BASE, BASE),
        (RATE, "기본금리로 이자 108,000원을 받아요.", BASE, BASE),
        (RATE, "기본금리는 연 3.0%예요. 가입하면 게임기를 선물로 줘요.", BASE, BASE),
        (RATE, "기본금리는 연 3.0%이고 게임기와 자전거도 선물로 줘요.", BASE, BASE),
        (RATE, "다람쥐 적금의 기본금리는 연 3.0%이고 게임기도 줘요.", BASE, BASE),
        (RATE, "기본금리는 연 3.0%예요 www.evil.example", BASE, BASE),
        ("다람쥐 적금 일부 출금 돼?", "일부 출금을 할 수 있어요.", "일부 출금은 할 수", "할 수 없습니다"),
        (
            "부엉이 적금 최고금리는?",
            "6개월 기본금리는 연 2.4%예요.",
            "최고금리: 연 2.4%",
            "6개월 | 연 2.0% | 연 2.4%",
        ),
    ],
)
def test_an_unfaithful_claim_gives_way_to_its_whole_quote(say, model, question, text, quote, whole):
    model.respond = claiming(text, quote)
    turn = say(question)

    assert (turn.writer, turn.answerable, len(model.requests)) == ("composer", True, 1)
    assert turn.fallback in ("number", "unsupported")
    assert [claim["is_quote"] for claim in turn.claims] == [True]
    assert whole in turn.answer


@pytest.mark.parametrize(
    ("question", "text", "quote", "cause"),
    [
        (RATE, "기본금리는 연 5%예요.", "기본금리는 연 5.0%입니다.", "citation"),
        (RATE, "기본금리는 연 2.8%예요.", "기본금리: 연 2.8%", "citation"),
        (RATE, "이 적금이 세상에서 제일 좋아요.", None, "unsupported"),
        ("운동회 참가비는?", "운동회 참가비는 99,000원이에요.", "운동회 참가비는 99,000원", "citation"),
    ],
)
def test_a_claim_with_no_true_quote_is_retried_once_and_never_shown(say, model, question, text, quote, cause):
    model.respond = claiming(text, quote)
    turn = say(question)

    assert (turn.writer, turn.fallback, len(model.requests)) == ("composer", cause, 2)
    assert text not in turn.answer
    assert "99,000" not in json.dumps(model.requests[0], ensure_ascii=False)


def test_one_failed_claim_does_not_cost_the_others(say, add, model):
    add("Camp.md", "# Camp\n\nThe coach leaves at 8:15. Mobile phones are not allowed at the camp.")
    claims = {"The coach goes at 8:15.": "leaves at 8:15", "Mobile phones are allowed.": "Mobile phones are"}

    def respond(body):
        cited = [
            {"text": text, "citations": [{"passage": passage_with(body, quote), "quote": quote}]}
            for text, quote in claims.items()
        ]
        return Scripted(calls=[("answer", {"answerable": True, "claims": cited})])

    model.respond = respond
    turn = say("When does the coach leave for camp, and can I bring my phone?")

    assert turn.answer == "The coach goes at 8:15. [1]\nMobile phones are not allowed at the camp. [2]"
    assert (turn.writer, turn.fallback) == ("model", "unsupported")
    assert turn.citations.first().quote == "The coach leaves at 8:15."


def test_an_item_is_judged_with_the_words_that_lead_into_its_list(say, add, model):
    add("Camp.md", "# Camp\n\nYou must not bring the following:\n\n- Mobile phones\n- Sweets")
    model.respond = claiming("You can bring sweets.", "Sweets")

    assert say("Can I bring sweets to camp?").answer == "You must not bring the following:\n- Sweets [1]"


def test_a_claim_that_stops_before_an_exception_gives_way_to_both(say, add, model):
    rule = "All pupils may use the pool. However, Year 3 pupils may not."
    add("Pool.md", f"# Pool\n\n{rule}")
    model.respond = claiming("All pupils can use the pool.", "All pupils may use the pool.")

    assert say("Can Year 3 pupils use the pool?").answer == f"{rule} [1]"


def test_an_items_quote_starts_at_its_lead(say, add, model):
    add("Camp.md", "# Camp\n\nPlease bring the following:\n\n- A torch\n- A towel")
    model.respond = claiming("Please bring a towel.", "A towel")
    turn = say("Should I bring a towel to camp?")

    assert turn.writer == "model"
    assert turn.citations.get().quote == "Please bring the following:\n• A torch\n• A towel"


def test_a_support_model_that_fails_midway_leaves_the_quote(say, model, monkeypatch):
    def fail(*_arguments):
        raise Unavailable(Role.SUPPORT, Cause.FAILED)

    monkeypatch.setattr(Reader, "support", fail)
    model.respond = claiming("기본금리는 연 3.0%예요.", BASE)
    turn = say(RATE)

    assert (turn.answer, turn.fallback) == (f"금리\n{BASE} [1]", "unchecked")


def test_a_second_try_may_succeed(say, model):
    model.will_reply("It is about three percent.")
    model.respond = claiming("기본금리는 연 3.0%예요.", BASE)
    turn = say(RATE)

    assert (turn.writer, turn.fallback) == ("retry", "unreadable")


def test_a_server_without_tools_still_searches_and_answers(say, model):
    def respond(body):
        if "tools" in body:
            return Scripted("tools param requires --jinja flag", status=500)
        if len(body["messages"]) == 2:
            return '<think>{Hm}</think>{"tool": "search_details", "arguments": {"query": "금리"}}'
        return json.dumps(claiming("기본금리는 연 3.0%예요.", BASE)(body).calls[0][1])

    model.respond = respond
    turn = say(RATE)

    assert (turn.writer, turn.fallback, turn.model_calls.count()) == ("model", "", 3)
    assert "rounds_left" in model.requests[-1]["messages"][-1]["content"]


EARLY, SEARCH = ("answer", {"answerable": False}), ("search_details", {"query": "금리"})


@pytest.mark.parametrize(("calls", "sent_back"), [([EARLY, SEARCH], [1]), ([SEARCH] * 6, [0, 1, 2, 3])])
def test_only_the_calls_that_are_run_go_back(say, model, calls, sent_back):
    """As in earlier releases, so that a running study's messages stay the same."""
    model.will_reply(calls=calls)
    model.respond = claiming("기본금리는 연 3.0%예요.", BASE)

    assert say(RATE).writer == "model"
    _system, _question, said, *results = model.requests[1]["messages"]
    ids = [f"call_{number}" for number in sent_back]
    assert [call["id"] for call in said["tool_calls"]] == [each["tool_call_id"] for each in results] == ids
    assert all("passages" in each["content"] for each in results)


def test_a_signed_message_goes_back_whole_with_a_result_for_every_call(say, model):
    calls = [
        {"id": name, "type": "function", "function": {"name": name, "arguments": json.dumps(given)}}
        for name, given in (EARLY, SEARCH)
    ]
    calls[0]["extra_content"] = {"google": {"thought_signature": "seal"}}
    choice = {"finish_reason": "tool_calls", "message": {"tool_calls": calls}}
    model.will_reply(raw=json.dumps({"choices": [choice]}).encode())
    model.respond = claiming("기본금리는 연 3.0%예요.", BASE)

    assert say(RATE).writer == "model"
    *_, said, early, found = model.requests[1]["messages"]
    assert said["tool_calls"] == calls
    assert ("Not run" in early["content"], "passages" in found["content"]) == (True, True)


def test_a_passage_is_said_to_be_about_its_title_as_it_stands():
    title = "https://bank.example/terms 안내"
    hit = SimpleNamespace(chunk_id=1, document_id=1, heading="", text=BASE)
    assert Evidence([], subjects=[Subject(title, [1])]).add_passage(hit)["about"] == title


def test_a_model_that_loops_on_tools_is_stopped(say, model):
    model.respond = lambda _body: Scripted(calls=[("search_details", {"query": "금리"})] * 30)
    turn = say(RATE)

    assert (turn.fallback, len(model.requests)) == ("looped", MAX_TOOL_ROUNDS + 1)
    assert "연 3%" in turn.answer


def test_a_follow_up_is_offered_no_survey_and_history_is_bounded(say, model):
    model.respond = claiming("기본금리는 연 3.0%예요.", BASE)
    for question in [RATE, *["그거 기본금리는?"] * (HISTORY_TURNS + 1)]:
        say(question)
    first, last = (json.dumps(model.requests[at], ensure_ascii=False) for at in (0, -1))

    assert ("survey_library" in first, RATE in first) == (True, True)
    assert ("survey_library" in last, RATE in last) == (False, False)


def test_the_composer_answers_when_the_model_is_down_or_over_cap(say, model, classroom, teacher):
    model.will_reply("Down.", status=503)
    down = say(RATE)
    set_daily_cap(classroom, calls=1, cost=Decimal(5), by=teacher)
    capped = say(RATE)

    assert (down.fallback, capped.fallback, len(model.requests)) == ("call_failed", "over_cap", 1)
    assert "연 3%" in down.answer
    assert "연 3%" in capped.answer


def test_personal_data_reaches_no_provider_not_even_as_history(say, model, settings, add):
    settings.EMBEDDINGS, settings.EMBEDDING_MODEL = "provider", "loopback-embedding"
    add("급식 안내.md", "# 급식\n\n급식은 정오에 먹습니다.")
    run_due()
    model.respond = claiming("기본금리는 연 3.0%예요.", BASE)
    flagged, later = say(f"내 번호는 010-1234-5678이야. {RATE}"), say(RATE)

    assert (flagged.fallback, flagged.model_calls.count()) == ("flagged", 0)
    assert {call.purpose for call in later.model_calls.all()} == {"embedding", "library_answer"}
    assert "5678" not in json.dumps(model.requests)


def test_redaction_reaches_the_ledger_and_later_turns_copies(say, model, teacher, classroom):
    model.respond = claiming("기본금리는 연 3.0%예요.", BASE)
    first = say(f"보라돌이 {RATE}")
    say("그거 기본금리는?")
    redact(first, by=teacher)
    say("그거 기본금리는?")
    stored = [list(table.objects.values()) for table in (ModelCall, PipelineTrace, TraceStep)]

    assert "보라돌이" in str(model.requests[1])
    assert "보라돌이" not in str([stored, model.requests[2]])
    assert (first.question, first.answer, first.citations.count()) == ("", "", 0)
    assert first_broken_link(classroom) is None


def test_a_question_erased_while_it_waits_is_never_sent(thread, model, teacher):
    redact(ask(thread, RATE), by=teacher)
    run_due()

    assert (model.requests, thread.turns.get().state) == ([], "ready")


LUNCH = "# 급식 안내\n\n급식비는 한 달에 40,000원입니다. 우유는 급식비에 포함되지 않습니다."


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("급식비는 한 달에 40,000원이에요.", "급식비는 한 달에 40,000원이에요."),
        ("급식비는 한 달에 40,000원이에요. 우유는 급식비에 포함돼요.", "급식비는 한 달에 40,000원이에요."),
        ("급식비는 50,000원입니다.", None),
        ("", None),
    ],
)
def test_a_summary_keeps_only_the_sentences_that_the_document_supports(add, model, written, kept):
    model.respond = lambda _body: written
    document = add("급식 안내.md", LUNCH)
    run_due()
    document.refresh_from_db()

    assert (document.summary if document.summary_source == "model" else None) == kept


def test_a_teachers_summary_is_never_overwritten(add, model):
    document = add("급식 안내.md", LUNCH)
    set_summary(document, "Mine.", "teacher")
    run_due()
    document.refresh_from_db()

    assert (document.summary, model.requests) == ("Mine.", [])


def test_harmful_wording_gives_way_to_the_documents_own(say, model, screener):
    screener.harm.append("3.0%예요")
    model.respond = claiming("기본금리는 연 3.0%예요.", BASE)
    turn = say(RATE)
    assert (turn.writer, turn.fallback, "3.0%예요" in turn.answer) == ("composer", "harmful", False)


def test_a_question_that_could_not_be_screened_is_not_sent_then_or_as_history(say, model, screener):
    model.respond = claiming("기본금리는 연 3.0%예요.", BASE)
    screener.is_away = True
    turn = say(f"{RATE} 빨리요")
    assert (turn.fallback, "연 3%" in turn.answer, model.requests) == ("unscreened", True, [])
    screener.is_away = False
    assert say(RATE).writer == "model"
    assert "빨리요" not in str(model.requests)
