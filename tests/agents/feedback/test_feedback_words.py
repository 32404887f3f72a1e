from dataclasses import replace

import pytest
from django.utils import translation

from agents.feedback.composer import compose
from agents.feedback.evidence import Estimate, Evidence
from agents.feedback.grounding.briefs import advice_brief, diagnosis_brief
from agents.feedback.grounding.checker import Checker, Rejected
from agents.feedback.korean import fill
from knowledge.graph import Found, Node
from tests.agents.feedback.feedback_support import ORDERED

ADDING = Node(1, "a", "분수의 덧셈", "Adding fractions")
EQUAL = Node(2, "b", "통분", "Common denominators")
NAMES = [
    "분수의 덧셈",
    "통분",
    "분수",
    "분수의 덧셈과 뺄셈",
    "소수",
    "수",
    "Fractions",
    "Decimals",
    "Fun day",
]


def evidence(level="low", found=(EQUAL,), to_study=(EQUAL,), studied_level="low"):
    estimate = Estimate(
        ADDING, attempts=7, p_know=0.234, p_learn=0.1, p_guess=0.2, p_slip=0.1, model_version_id=1
    )
    levels = {node.pk: studied_level if node in to_study else "high" for node in found}
    return Evidence(estimate, level, "", tuple(Found((ADDING, node)) for node in found), to_study, levels)


def fault_in(text, language, facts=None):
    with translation.override(language):
        return fault_against(advice_brief(facts or evidence()), text, language)


def fault_against(brief, text, language):
    try:
        Checker(NAMES, language).check(list(brief.facts), text, brief)
    except Rejected as rejection:
        return rejection.cause
    return None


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
    [evidence("unknown", (), ()), evidence("mid", (ADDING,), ()), evidence(studied_level="unknown")]
    + [evidence(level, *graph) for level in ("low", "high") for graph in [(), ((EQUAL,), ()), ((), ())]],
)
def test_the_composer_passes_the_check_that_a_model_must_pass(language, facts):
    with translation.override(language):
        assert fault_in(compose(facts), language, facts) is None
        brief = diagnosis_brief(facts.estimate, facts.level)
        assert fault_against(brief, brief.draft, language) is None


@pytest.mark.parametrize("language", ["ko", "en"])
@pytest.mark.parametrize("level", ["low", "high"])
def test_natural_words_pass_and_fail_once_their_concepts_change_places(language, level):
    with translation.override(language):
        own, other = f"‘{ADDING.local_name}’", f"‘{EQUAL.local_name}’"
    earlier, later = (other, own) if level == "low" else (own, other)
    for template in ORDERED[language]:
        faithful = template.format(earlier=earlier, later=later)
        assert fault_in(faithful, language, evidence(level)) is None, faithful
        reversed_order = template.format(earlier=later, later=earlier)
        assert fault_in(reversed_order, language, evidence(level)) == "other_relation", reversed_order


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("7문제를 풀었고 ‘분수의 덧셈’을 알 가능성은 23%예요. 통분부터 하면 할 수 있어요.", None),
        ("‘분수의 덧셈’이 어려우면 ‘통분’부터 차근차근 복습해 봐요. 선생님이 응원할게요!", None),
        ("‘분수의 덧셈’ 전에 ‘통분’과 소수를 공부해요.", "other_concept"),
        ("‘분수의 덧셈’ 전에 ‘통분’과 ‘미적분’을 공부해요.", "other_concept"),
        ("‘분수의 덧셈’ 전에 ‘통분’과 미적분을 공부해요.", "other_word"),
        ("‘통분’부터 해요. ‘분수의 덧셈’ 전에 가로를 공부해요.", "other_word"),
        ("‘분수의 덧셈’을 알 가능성은 7%예요. ‘통분’부터 해요.", "other_number"),
        ("‘분수의 덧셈’을 세 번 틀렸어요. ‘통분’부터 해요.", "other_word"),
        ("‘분수의 덧셈’은 하예요. ‘통분’부터 해요.", "other_word"),
        ("‘분수의 덧셈’을 잘 알고 있어요. ‘통분’부터 해요.", "other_level"),
        ("‘분수의 덧셈’을 열심히 해요.", "incomplete"),
        ("", "unsuitable"),
    ],
)
def test_korean_text_is_held_to_its_evidence(text, fault):
    assert fault_in(text, "ko") == fault


@pytest.mark.parametrize(
    ("ending", "fault"),
    [
        ("Take your time, and don't worry about mistakes. I'm sure you'll get there!", None),
        ("You've answered 7 questions on adding fractions. Keep it up!", None),
        ("You have answered 7 questions on ‘Common denominators’.", "other_number"),
        ("You've answered 7 questions right.", "other_number"),
        ("You have answered 23 questions.", "other_number"),
        ("Then try decimals.", "other_concept"),
        ("Then try fun day.", "other_concept"),
        ("Then try calculus.", "other_word"),
        ("It comes next.", "other_relation"),
        ("You know adding fractions well.", "other_level"),
        ("Your level is low.", "other_word"),
        ("힘내요!", "other_word"),
    ],
)
def test_english_text_is_held_to_its_evidence(ending, fault):
    assert fault_in(f"Before adding fractions, look at ‘Common denominators’. {ending}", "en") == fault


@pytest.mark.parametrize("language", ["en", "ko"])
def test_mastery_that_awaits_proof_is_explained_to_the_teacher_and_not_quoted_to_the_pupil(language):
    estimate = replace(evidence().estimate, p_know=0.96, awaits_proof=True)
    with translation.override(language):
        brief = diagnosis_brief(estimate, "mid")
        assert fault_against(brief, brief.draft, language) is None
        told = advice_brief(replace(evidence("mid", (), ()), estimate=estimate)).facts
    assert [claim.fact for claim in told] == ["attempts"]
