from dataclasses import replace

import pytest
from django.utils import translation

from agents.feedback.composer import compose
from agents.feedback.grounding.briefs import advice_brief, diagnosis_brief
from agents.feedback.korean import fill
from tests.agents.feedback.feedback_briefs import EQUAL, brief_for, evidence, fault_in, named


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
def test_the_composer_keeps_the_rules_and_even_its_words_need_the_reading_models(language):
    cases = [evidence("unknown", (), ()), evidence("mid", (), ()), evidence(studied_level="unknown")]
    cases += [
        evidence(level, *graph) for level in ("low", "high") for graph in [(), ((EQUAL,), ()), ((), ())]
    ]
    with translation.override(language):
        briefs = [brief_for("opening", language), *map(advice_brief, cases)]
        briefs += [diagnosis_brief(each.estimate, each.level) for each in cases]
    assert {fault_in(brief.draft, language, brief) for brief in briefs} == {"unchecked"}


@pytest.mark.parametrize(
    ("ending", "fault"),
    [
        ("소수도 공부해요.", "other_concept"),
        ("‘미적분’도 공부해요.", "other_concept"),
        ("8문제를 풀었어요.", "other_number"),
        ("세 번 풀었어요.", "other_number"),
        ("7문제를 맞혔어요.", "other_number"),
        ("{b}에서 7문제를 풀었어요.", "other_number"),
        ("알 가능성은 23%예요.", "other_number"),
        ("{a}은 중이에요.", "other_level"),
        ("<b>힘내요</b>", "unsuitable"),
        ("example.com에 가 봐요.", "unsuitable"),
        ("어려웠나요?", "unsuitable"),
    ],
)
def test_rules_catch_what_has_a_fixed_form(ending, fault):
    text = named(f"{{a}}이 어려우면 {{b}}부터 해요. {ending}", "ko")
    assert fault_in(text, "ko", brief_for("low", "ko")) == fault


def test_an_opening_must_name_the_mistake_and_the_next_step():
    for text in ["You worked on {a}. Try {b}.", "You worked on {a}. Mind {m}."]:
        assert fault_in(named(text, "en"), "en", brief_for("opening", "en")) == "incomplete"


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("{a}이 아직 낯설어요. {b}을 한 번 더 복습해 볼게요. 너무 걱정 말아요.", True),
        ("{a}을 풀어 본 다음에 {b}을 해요.", False),
        ("비례식도 복습해 봐요. {b}을 풀어 본 다음에 {a}을 해요.", False),
    ],
)
def test_the_reading_models_judge_the_rest(reading_models, text, passes):
    assert (fault_in(named(text, "ko"), "ko", brief_for("low", "ko")) is None) == passes


def test_mastery_that_awaits_proof_is_never_quoted_to_the_pupil():
    estimate = replace(evidence().estimate, p_know=0.96, awaits_proof=True)
    told = advice_brief(replace(evidence("mid", (), ()), estimate=estimate), with_chance=True).facts
    assert [claim.fact for claim in told] == ["attempts"]
