import pytest
from django.utils import translation

from agents.feedback.checker import Checker
from agents.feedback.composer import compose
from agents.feedback.evidence import Estimate, Evidence
from agents.feedback.korean import fill
from knowledge.graph import Found, Node

ADDING = Node(1, "a", "분수의 덧셈", "Adding fractions")
EQUAL = Node(2, "b", "통분", "Common denominators")
NAMES = ["분수의 덧셈", "통분", "분수", "분수의 덧셈과 뺄셈", "소수", "수", "Fractions", "Decimals"]


def evidence(level="low", found=(EQUAL,), to_study=(EQUAL,)):
    estimate = Estimate(
        ADDING, attempts=7, p_know=0.234, p_learn=0.1, p_guess=0.2, p_slip=0.1, model_version_id=1
    )
    return Evidence(estimate, level, "", tuple(Found((ADDING, node)) for node in found), to_study)


def fault_in(text, language, facts=None):
    with translation.override(language):
        return Checker(NAMES, language).fault_in(text, facts or evidence())


@pytest.mark.parametrize(
    ("name", "particle", "expected"),
    [
        ("‘분수’", "을(를)", "‘분수’를"),
        ("‘덧셈’", "이(가)", "‘덧셈’이"),
        ("비율", "(으)로", "비율로"),
        ("원", "(으)로", "원으로"),
        ("‘소수 (1)’", "은(는)", "‘소수 (1)’는"),
        ("‘$(몇)×(몇)$’", "과(와)", "‘$(몇)×(몇)$’과"),
        ("‘Area’", "을(를)", "‘Area’ 개념을"),
        ("100%(x)s", "", "100%(x)s"),
    ],
)
def test_a_particle_fits_the_sound_before_it(name, particle, expected):
    assert fill(f"%(name)s{particle}", {"name": name}) == expected


def test_korean_feedback_reads_naturally():
    with translation.override("ko"):
        text = compose(evidence())
    assert "‘분수의 덧셈’이 " in text
    assert "‘통분’을 " in text


@pytest.mark.parametrize("language", ["ko", "en"])
@pytest.mark.parametrize(
    "facts",
    [evidence("unknown", (), ()), evidence("mid", (ADDING,), (ADDING,))]
    + [evidence(level, *graph) for level in ("low", "high") for graph in [(), ((EQUAL,), ()), ((), ())]],
)
def test_the_composer_passes_the_check_that_a_model_must_pass(language, facts):
    with translation.override(language):
        assert fault_in(compose(facts), language, facts) is None


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("7문제를 풀었고 ‘분수의 덧셈’을 알 가능성은 23%예요. 통분부터 하면 할 수 있어요.", None),
        ("‘분수의 덧셈’ 전에 ‘통분’과 소수를 공부해요.", "other_concept"),
        ("‘분수의 덧셈’ 전에 ‘통분’과 ‘미적분’을 공부해요.", "other_concept"),
        ("분수의 덧셈과 뺄셈 전에 ‘통분’을 공부해요.", "other_concept"),
        ("‘분수의 덧셈’은 7%예요. ‘통분’부터 해요.", "other_number"),
        ("‘분수의 덧셈’을 세 번 틀렸어요. ‘통분’부터 해요.", "other_number"),
        ("‘분수의 덧셈’ 수준은 하예요. ‘통분’부터 해요.", "unsuitable"),
        ("‘분수의 덧셈’ <b>먼저</b> ‘통분’", "unsuitable"),
        ("‘분수의 덧셈’을 열심히 해요.", "incomplete"),
        ("", "unsuitable"),
    ],
)
def test_korean_text_is_held_to_its_evidence(text, fault):
    assert fault_in(text, "ko") == fault


@pytest.mark.parametrize(
    ("ending", "fault"),
    [
        ("You've answered 7 questions, and I'm sure you'll get there.", None),
        ("Then try decimals.", "other_concept"),
        ("Then try Calculus.", "other_concept"),
        ("You got 23 right.", "other_number"),
        ("Your level is low.", "unsuitable"),
        ("힘내요!", "unsuitable"),
    ],
)
def test_english_text_is_held_to_its_evidence(ending, fault):
    assert fault_in(f"Before adding fractions, look at ‘Common denominators’. {ending}", "en") == fault
