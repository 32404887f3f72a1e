import pytest


def subject(turn):
    return turn.memory["subject"]["title"]


def rates(turn):
    return [each["inputs"]["rate"] for each in turn.calculations]


def inputs(turn):
    return tuple(turn.calculations[0]["inputs"][name] for name in ("amount", "rate", "term"))


@pytest.mark.parametrize(
    "questions",
    [
        [
            "나한테 맞는 적금 추천해 줘",
            "다람쥐 적금 우대금리 조건이 뭐야?",
            "그럼 한 달에 30만원씩 넣으면 얼마 받아?",
        ],
        [
            "which savings accounts suit me?",
            "what are the conditions for the 다람쥐 적금 bonus rate?",
            "so what do I get at 30만원 a month?",
        ],
    ],
)
def test_three_turns_lead_from_a_choice_to_a_payout_with_no_model(say, questions):
    choice, conditions, payout = map(say, questions)

    assert {each.file[:3] for each in choice.citations.all()} >= {"다람쥐", "부엉이"}
    assert "줄넘기" in conditions.answer
    assert "자동이체" in conditions.answer
    assert (choice.surveyed, payout.surveyed) == (True, False)
    assert rates(payout) == ["3%", "4.5%"]
    assert "3,649,500" in payout.answer
    assert "기본금리는 연 3.0%입니다." in [each.quote for each in payout.citations.all()]


def test_a_missing_term_is_asked_for_and_the_amount_is_remembered(say):
    asking = say("부엉이 적금에 매달 5만원씩 넣으면 얼마 받아?")
    not_offered, done = say("1년"), say("2년")

    assert asking.calculations == not_offered.calculations == []
    assert rates(done) == ["2.8%", "3.2%"]
    assert done.calculations[0]["inputs"]["method"] == "monthly-compound"


def test_an_amount_over_the_limit_is_pointed_out(say):
    assert "30만원 이하" in say("다람쥐 적금에 매달 50만원씩 넣으면 얼마 받아?").answer


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("5만원 더 넣으면?", ("250000", "3%", "12개월")),
        ("매달 3만원씩 덜 넣으면?", ("170000", "3%", "12개월")),
        ("25만원으로 올리면?", ("250000", "3%", "12개월")),
        ("20만원 말고 7만원이면?", ("70000", "3%", "12개월")),
        ("절반만 넣으면?", ("100000", "3%", "12개월")),
        ("금리가 1% 오르면?", ("200000", "4%", "12개월")),
        ("이율이 0.5%p 떨어지면?", ("200000", "2.5%", "12개월")),
        ("1년 더 하면?", ("200000", "3%", "24개월")),
        ("what if the rate goes up by 1%?", ("200000", "4%", "12 months")),
        ("what if I save for two more years?", ("200000", "3%", "36 months")),
    ],
)
def test_a_follow_up_changes_the_last_figure(say, question, expected):
    say("월 20만원씩 연 3%로 1년 넣으면 얼마 받아?")

    assert inputs(say(question)) == expected


@pytest.mark.parametrize(
    "aside",
    [
        "치킨은 2만원이야",
        "빵은 3천원이야",
        "my bike costs 90,000 won",
        "10% 더 넣으면?",
        "마지막 달에 5만원 더 넣으면?",
        "30만원 덜 넣으면?",
        "1년 더 하면?",
    ],
)
def test_an_unrelated_figure_or_an_unworkable_change_leaves_the_plan_alone(say, aside):
    say("다람쥐 적금에 월 20만원씩 넣으면 얼마 받아?")

    assert say(aside).calculations == []
    assert inputs(say("금리가 1% 오르면?")) == ("200000", "4%", "12개월")


def test_a_remark_about_a_price_is_not_searched_for(say):
    before, remark = say("다람쥐 적금에 월 20만원씩 넣으면 얼마 받아?"), say("피자는 30만원이야")

    assert (remark.citations.count(), remark.memory) == (0, before.memory)


def test_a_goal_gives_the_payment_that_reaches_it(say):
    plain, with_interest = say("1년에 100만원 모으려면 매달 얼마?"), say("연 3%면?")

    assert inputs(plain) == ("83400", "0%", "12개월")
    assert inputs(with_interest) == ("82300", "3%", "12개월")
    assert inputs(say("1만원 더 넣으면?"))[0] == "92300"


def test_a_bare_sum_goes_into_a_deposit_at_once(say, add):
    add("거북이 예금.md", "# 거북이 예금\n\n가입 기간: 12개월\n\n기본금리는 연 2.0%입니다.")
    say("다람쥐 적금에 월 20만원씩 넣으면 얼마 받아?")
    say("거북이 예금 기본금리는?")

    assert "1,016,920" in say("100만원 넣으면?").answer


def test_compounding_in_a_name_is_cited_from_the_documents(say, add):
    method = "이자는 만기에 월복리로 지급합니다."
    add("토끼월복리적금.md", f"# 토끼월복리적금\n\n기본금리는 연 2.0%입니다.\n\n{method}")
    turn = say("토끼월복리적금 월 10만원 1년이면 얼마 받아?")

    assert turn.calculations[0]["inputs"]["method"] == "monthly-compound"
    assert method in [each.quote for each in turn.citations.all()]


@pytest.mark.parametrize(
    ("question", "quoted"),
    [
        ("그 적금이랑 부엉이 적금 중에 뭐가 더 좋아?", ["연 3% (12개월)", "연 2% (6개월)"]),
        ("부엉이 적금보다 나아?", ["연 3% (12개월)", "연 2% (6개월)"]),
        ("그거랑 부엉이 적금 중도해지 비교해 줘", ["0.1%"]),
    ],
)
def test_two_accounts_are_set_side_by_side(say, question, quoted):
    say("다람쥐 적금 기본금리는?")
    turn = say(question)

    assert all(each in turn.answer for each in quoted)
    assert subject(say("두 번째 거 가입 기간은?")) == "부엉이 적금"
