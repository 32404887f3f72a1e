import pytest

from agents.assistant.memory import Memory

pytestmark = pytest.mark.usefixtures("bank")


def listed(turn):
    return [each["title"].split()[0] for each in turn.memory["listed"]]


@pytest.mark.parametrize(
    "question", ["나에게 맞는 적금", "적금 추천해 줘", "which savings accounts suit me?"]
)
def test_for_me_assumes_the_classrooms_age_and_says_so(say, question):
    turn = say(question)

    assert set(listed(turn)) - {"거북"} == {"다람쥐", "부엉이", "여우"}
    assert listed(turn)[0] == "다람쥐"
    assert all(age in turn.claims[0]["text"] for age in ("10", "12"))


@pytest.mark.parametrize(
    ("question", "first", "never"),
    [
        ("군대 가는 형한테 맞는 적금 있어?", "독수리", {"다람쥐", "느티나무"}),
        ("할머니께 좋은 적금은?", "느티나무", {"다람쥐", "독수리"}),
        ("열다섯 살이 들 수 있는 적금 뭐 있어?", "토끼", {"다람쥐", "독수리", "느티나무"}),
        ("4학년도 만들 수 있는 적금 있나요", "다람쥐", {"토끼", "독수리", "느티나무"}),
        ("할머니가 주신 용돈 넣을 적금 추천해 줘", "다람쥐", {"토끼", "독수리", "느티나무"}),
        ("is there a savings account for soldiers?", "독수리", {"다람쥐", "느티나무"}),
    ],
)
def test_a_stated_person_gets_only_what_they_may_join(say, question, first, never):
    titles = listed(say(question))

    assert (titles[0], never & set(titles)) == (first, set())


def test_an_age_lists_again_and_is_remembered_past_another_person(say):
    assert "토끼" not in listed(say("나한테 맞는 적금 있어?"))
    assert "토끼" in listed(say("15살이야"))
    assert listed(say("그럼 할머니는?"))[0] == "느티나무"
    say("여우 적금 기본금리는?")
    assert listed(say("내가 들 수 있는 금리 제일 높은 적금은?"))[:2] == ["여우", "토끼"]


def test_a_brothers_age_is_asked_for(say):
    assert listed(say("동생한테 맞는 적금 있어?")) == []
    assert listed(say("7살"))[0] == "다람쥐"


def test_the_highest_rate_counts_bonuses_and_shows_its_term_and_who_may_join(say):
    turn = say("금리 제일 높은 적금")
    first, second = (claim["text"] for claim in turn.claims[1:3])

    assert listed(turn) == ["여우", "독수리", "다람쥐", "느티나무", "토끼"]
    assert all(words in first for words in ("8% ", "12개월", "실명의 개인"))
    assert "현역병" in second


@pytest.mark.parametrize(
    ("question", "titles"),
    [
        ("기본금리가 가장 낮은 적금 알려 줘", ["여우", "부엉이", "다람쥐", "토끼", "느티나무"]),
        ("금리 5% 넘는 적금 있어?", ["여우", "독수리"]),
        ("한 달만 넣는 적금 있어요?", ["토끼"]),
        ("2년짜리 적금 뭐 있어?", ["부엉이"]),
        ("세금 안 내는 적금 있어?", ["독수리"]),
        ("할머니가 세금 안 내는 적금 있어?", ["여우"]),
        ("복리 적금 뭐 있어?", ["부엉이"]),
        ("정기예금은 뭐가 있어?", ["거북"]),
        ("10년짜리 적금 있어?", []),
    ],
)
def test_facts_decide_which_accounts_are_listed(say, question, titles):
    turn = say(question)

    assert (listed(turn), turn.answerable) == (titles, bool(titles))


def test_an_amount_outside_an_accounts_limits_leaves_it_out(say):
    assert "여우" not in listed(say("한 달에 5천원만 넣어도 되는 적금 있어? 나는 11살이야"))


def test_a_list_is_narrowed_down_among_its_own_entries(say):
    say("나에게 맞는 적금")

    assert listed(say("그중에 금리 제일 높은 거는?")) == ["여우", "다람쥐", "부엉이"]


def test_a_wish_that_is_no_fact_is_searched_for_and_quoted(say):
    turn = say("유기견한테 기부하는 적금 있어?")

    assert listed(turn)[0] == "토끼"
    assert "유기견 보호소" in turn.answer


def test_a_chat_model_is_not_asked(say, model):
    turns = [
        say("나에게 맞는 적금"),
        say("여우 적금 우대금리 조건은?"),
        say("매달 1만원씩 넣으면 얼마 받아?"),
    ]

    assert all(turn.answerable for turn in turns)
    assert not [request for request in model.requests if "tools" in request]


def test_a_memory_from_before_lists_had_wishes_still_loads():
    stored = {
        "subject": {"title": "a", "documents": [1]},
        "listed": [],
        "figures": {},
        "is_calculating": True,
    }

    assert Memory.from_json(stored).subject.documents == [1]


@pytest.mark.parametrize(
    "question", ["금리 제일 높은 적금은?", "금리제일높은적금", "이거 말고 금리 높은 적금은?"]
)
def test_a_list_can_be_asked_for_in_the_middle_of_a_calculation(say, question):
    say("다람쥐 적금에 월 1만원씩 넣으면 얼마 받아?")

    assert listed(say(question))[0] == "여우"


def test_a_wish_that_a_bonus_condition_meets_is_shown_with_it(say):
    turn = say("줄넘기하면 이자 더 주는 적금 있어?")

    assert listed(turn) == ["다람쥐"]
    assert "3회 이상" in turn.answer


def test_a_wish_that_no_account_speaks_of_gets_no_list(say):
    assert say("비트코인 적금 있어?").memory["wish"] is None
