"""Fictional, model-written products, in the layouts of banks' disclosures."""

import pytest

from knowledge.library.savings.people import Person, eligibility_in, groups_in
from knowledge.library.savings.reading import Line, facts_in, is_savings_terms
from knowledge.library.savings.values import limits_in, months_in


def lines(text):
    return [Line(line, page=1) for line in text.split("\n")]


def read(text, topic):
    return [
        (each.text, each.rate and str(each.rate)) for each in facts_in(lines(text)) if each.topic == topic
    ]


def recognised(text):
    return is_savings_terms(lines(text), facts_in(lines(text)))


@pytest.mark.parametrize(
    "text",
    [
        "수달 적금\n가입 대상: 누구나",
        "구분\t내용\n가입대상\t개인\n상품유형\t입출금이 자유로운 예금\n수달통장 상품설명서",
        "예금거래기본약관\n제1조(적용범위)\n이 약관은 예금에 적용합니다.\n제2조(이자)"
        "\n이자는 원 단위로 셈합니다.",
        "도토리은행 소식\n새 적금이 나왔습니다.\n가입 대상: 누구나\n가입 기간: 1년\n기본금리는 연 3%입니다.",
        "Otter Savings Account\nEligibility: anyone\nTerm: 12 months\nThe base rate is 3% a year.",
    ],
)
def test_savings_terms_are_known_by_their_content(text):
    assert recognised(text)


@pytest.mark.parametrize(
    "text",
    [
        "현장체험학습 안내\n대상: 5학년\n기간: 2일\n납입 금액: 매달 3만원 이하"
        "\n스쿨뱅킹 계좌(예금주: 보호자)에 넣어 주세요.",
        "저축의 날 행사\n대상: 전교생\n기간: 5일\n저축 금액: 1천원 이상\n저금통을 가져오세요.",
        "스쿨뱅킹 출금 약관\n제1조(목적)\n예금 계좌에서 급식비를 냅니다.\n제2조(해지)"
        "\n언제든지 해지할 수 있습니다.",
        "비율과 적금\n가입 기간: 1년\n이자율은 연 3%입니다.\n이자는 단리로 받습니다."
        "\n1년 뒤의 이자를 구해 보세요.",
        "도토리 대출 상품설명서\n가입 대상: 개인\n가입 기간: 1년\n기본금리는 연 6%입니다.",
    ],
)
def test_a_notice_a_worksheet_and_a_loan_are_not(text):
    assert not recognised(text)


@pytest.mark.parametrize(
    ("text", "base", "best"),
    [
        (
            "기본이율\t고시 이율\n\t계약기간\t6개월\t1년\n\t자유적립식\t2.1\t2.2\n\t정액적립식\t2.3\t2.4",
            [("6개월", "2.3"), ("1년", "2.4")],
            [],
        ),
        (
            "적용금리\t고정\n\t기간\t기본금리\t우대금리\t약정금리\n\t12개월\t3.1%\t1.0%\t4.1%",
            [("12개월", "3.1")],
            [("12개월", "4.1")],
        ),
        (
            "기본금리\t고시\n3쪽\n가입기간\t24개월이상\t36개월이상\n만기지급식\t연 2.0%\t연 2.5%",
            [("24개월이상", "2.0"), ("36개월이상", "2.5")],
            [],
        ),
        (
            "적용금리\t고시\n\t기간\t1년\t2년\n\t기본금리\t3.0%\t3.2%\n\t우대금리\t(없음)"
            "\n\t최고금리\t3.0%\t3.3%",
            [("1년", "3.0"), ("2년", "3.2")],
            [("1년", "3.0"), ("2년", "3.3")],
        ),
        ("최종이율\t최저 연 2.0% ~ 최고 연 5.0%", [("", "2.0")], [("", "5.0")]),
        ("기간: 6개월 | 기본금리: 연 2.0% | 최고금리: 연 2.4%", [("6개월", "2.0")], [("6개월", "2.4")]),
        ("The base rate is 3% a year, and the best rate is 4%.", [("", "3")], [("", "4")]),
    ],
)
def test_rates_are_read_from_rows_columns_and_sentences(text, base, best):
    assert (read(text, "base_rate"), read(text, "best_rate")) == (base, best)


@pytest.mark.parametrize(
    "text",
    [
        "중도해지이율\t아래와 같음\n\t기간\t적용금리\n\t12개월\t연 0.5%",
        "만기 후 이율\n기간\t적용금리\n12개월\t연 0.2%",
        "중도해지\n적용금리: 연 0.5%",
        "연체 시 적용금리는 연 6%입니다.",
        "Early closure\nThe interest rate is 0.5% a year.",
        "우대금리\t연 0.5%p",
        "기본금리\t연 1.5% ~ 연 3.0%",
        "기본이율\t달마다 오름\n\t적용기간\t1개월\t2개월\n\t기본이율\t1.0\t2.0",
    ],
)
def test_no_other_rate_is_taken_for_the_base_rate(text):
    assert read(text, "base_rate") == []


def test_a_rate_in_a_table_is_quoted_with_its_column_headings():
    [found] = facts_in(lines("기본금리\t고시\n\t기간\t1년\n\t기본금리\t연 2.0%"))

    assert found.line.text == "\t기간\t1년\n\t기본금리\t연 2.0%"


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        (
            "우대이율\t▪ 다음의 3가지 중 2가지를 고르며 항목 당 각 연0.1%p (최고 연0.2%p)\n\t주1) 달마다 확인"
            "\n\t구분\t우대이율\t적용조건\n\t1\t걷기\t1만 보를 걸은 경우"
            "\n\t2\t독서\t책을 읽은 경우주1)\n3\t생일\t생일인 경우",
            [
                ("걷기: 1만 보를 걸은 경우", "0.1"),
                ("독서: 책을 읽은 경우", "0.1"),
                ("생일: 생일인 경우", "0.1"),
            ],
        ),
        (
            "우대이율\t▪ 최고 연 3.0%p\n\t구 분\t제공조건\n\t반가워요 (연 2.0%p)\t처음 온 고객"
            "\n\t고마워요 (연 1.0%p)\t오래된 고객",
            [("반가워요: 처음 온 고객", "2.0"), ("고마워요: 오래된 고객", "1.0")],
        ),
        (
            "우대이율\t• 아래 조건에 따라 최대 연 0.5%p ① 앱으로 가입한 경우 - 연 0.1%p"
            "\n\t② 카드를 쓰고\n\t알림을 켠 경우 – 연 0.4%p",
            [("앱으로 가입한 경우", "0.1"), ("카드를 쓰고 알림을 켠 경우", "0.4")],
        ),
        (
            "우대이율\t▪ 모범 우대: 연 0.3%p\n\t- 적용대상: 상을 받은 고객\n중도해지이율\t연 0.1%",
            [("모범 우대 / 적용대상: 상을 받은 고객", "0.3")],
        ),
        (
            "우대금리\n\t항목\t우대금리\n\t알림 동의\t연 0.10%\n계약기간\t1년"
            "\n우대금리\n\t항목\t내용\n\t알림 동의 (연 0.10%)\t가입 전에 동의한 경우",
            [("알림 동의: 가입 전에 동의한 경우", "0.10")],
        ),
        (
            "제7조 (우대금리)\n1. 자동이체를 모두 한 경우\n제8조 (양도)\n1. 상속하는 경우",
            [("자동이체를 모두 한 경우", None)],
        ),
    ],
)
def test_each_bonus_condition_is_read_once_with_its_rate(text, conditions):
    assert read(text, "bonus") == conditions


def test_a_rule_for_all_bonuses_is_kept_and_a_footnotes_is_not():
    text = (
        "우대이율\t• 최대 연 1.0%p 단, 알림에 동의한 경우 제공\n\t① 첫 거래 연 1.0%p"
        "\n\t주1) 첫 거래의 뜻\n\t※ 단, 법인 제외"
    )

    assert read(text, "bonus_cap") == [("", "1.0")]
    assert read(text, "bonus_rule") == [("단, 알림에 동의한 경우 제공", None)]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("세제혜택\t비과세저축으로만 가입 가능 ※ 중도해지하면 과세", "exempt"),
        ("세제혜택\t법에 따른 비과세 상품", "exempt"),
        ("이 적금은 비과세 상품입니다.", "exempt"),
        ("적용세율\t15.4%\n세제혜택\tO\t비과세종합저축 가입 가능", "exempt_for_some"),
        ("세금\n65세 이상이면 비과세입니다.", "exempt_for_some"),
        ("세제혜택\t비과세종합저축 가입 불가", "taxed"),
        ("세제혜택\tX\t해당사항 없음", "taxed"),
    ],
)
def test_only_a_product_that_is_tax_free_for_all_is_exempt(text, status):
    assert read(text, "tax") == [(status, None)]


def test_the_tax_reliefs_age_is_not_the_products():
    assert read("세제혜택\t비과세종합저축 가능\n• 가입대상 : 65세 이상", "who") == []


@pytest.mark.parametrize(
    ("text", "methods"),
    [
        ("이자지급시기\t만기일시지급식(월복리식) 단, 중도해지는 단리로 계산", ["monthly-compound"]),
        ("이자계산방법\t(단리) 원금×이율 (월복리) 원금×(1+이율/12)", []),
    ],
)
def test_the_method_is_read_unless_the_saver_chooses(text, methods):
    assert [method for method, _rate in read(text, "method")] == methods


@pytest.mark.parametrize(
    ("text", "months"),
    [
        ("1년, 2년", {12, 24}),
        ("3개월,6개월", {3, 6}),
        ("6, 12개월", {6, 12}),
        ("6개월 이상 9개월 미만", {6, 7, 8}),
        ("최소 3개월부터 최대 5개월까지", {3, 4, 5}),
        ("3~5개월", {3, 4, 5}),
        ("3 to 5 months", {3, 4, 5}),
        ("31일", set()),
    ],
)
def test_a_term_is_read_as_the_months_that_it_allows(text, months):
    assert months_in(text) == months


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("월 1만원 이상 ~ 월 50만원 이하 (학생은 30만원 이하)", (10_000, 500_000)),
        ("분기당 3백만원 이내", (None, 1_000_000)),
        ("up to 300,000 won a month", (None, 300_000)),
    ],
)
def test_a_limit_is_read_for_one_month(text, limits):
    assert limits_in(text) == limits


@pytest.mark.parametrize(
    ("line", "admitted"),
    [
        ("실명의 개인 (개인사업자 제외)", {"child", "teen", "soldier", "worker", "senior"}),
        (
            "이 적금의 가입대상은 도토리 통장을 보유한 실명의 개인으로 합니다.",
            {"child", "teen", "soldier", "worker", "senior"},
        ),
        ("만 14세 이상의 개인", {"teen", "soldier", "worker", "senior"}),
        ("anyone aged 14 or over", {"teen", "soldier", "worker", "senior"}),
        ("만 19세 ~ 만 34세 개인", {"soldier"}),
        ("만 18세 미만의 어린이", {"child", "teen"}),
        ("65세 이상 개인 고객", {"senior"}),
        ("병 급여체계를 적용받는 현역병", {"soldier"}),
        ("개인 • 기초생활수급자, 학생(초등학생~고등학생)", {"child", "teen"}),
        ("대학생", {"soldier"}),
        ("농업에 종사하는 개인", set()),
        ("실명의 개인으로 임산부에 한합니다.", set()),
        ("만 14세 미만 어린이 자녀를 둔 부모", set()),
    ],
)
def test_a_line_on_who_may_join_admits_only_whom_it_names(line, admitted):
    people = {
        "child": Person(range(11, 12)),
        "teen": Person(range(15, 16)),
        "soldier": Person(range(21, 22), groups_in("군인")),
        "worker": Person(range(40, 41), groups_in("직장인")),
        "senior": Person(range(70, 71)),
    }

    assert {name for name, each in people.items() if eligibility_in(line).ages_admitted(each)} == admitted
