"""A loopback model that lies in many ways, behind the real pages."""

import json
import tomllib
from html import unescape
from itertools import cycle
from pathlib import Path

import pytest
from django.urls import reverse

from core.jobs import run_due
from tests.agents.feedback.feedback_briefs import brief_for, fault_in, named
from tests.agents.feedback.feedback_support import (
    ORDERED,
    answer,
    faithful_reply,
    is_diagnosis,
    learner_with_answers,
    request_in,
)

OWN, BEFORE = "‘Multiplying’", "‘Counting’"
TOPICS = {
    "en": [
        "Ratios",
        "shapes",
        "calculus",
        "long division",
        "‘Algebra’",
        "telling the time",
        "place value",
        "미적분",
        "times tables",
        "the mean",
        "a l g e b r a",
        "odd and even",
    ],
    "ko": [
        "Ratios",
        "미적분",
        "구구단",
        "‘방정식’",
        "받아올림",
        "시계 보기",
        "수",
        "도형",
        "이상과 이하",
        "알고리즘",
        "가로와 세로",
        "약 분",
    ],
}
MENTIONS = {
    "en": ["Also practise {}.", "Look at {} with a friend.", "{} is fun too!", "Ask your teacher about {}."],
    "ko": [
        "{}도 공부해 봐요.",
        "친구와 {} 문제를 풀어요.",
        "{} 연습도 좋아요!",
        "선생님께 {}에 대해 물어봐요.",
    ],
}
# {count} and {chance} are true numbers, here in the wrong role or of the wrong concept.
NUMBERS = {
    "en": [
        "You have answered {chance} questions.",
        "The chance that you know ‘Multiplying’ is {count}%.",
        "You got {count} right.",
        "You have answered {count} questions on ‘Counting’.",
        "Try {count} more questions.",
        "The chance that you know ‘Counting’ is {chance}%.",
        "There is a {chance}% chance of a slip.",
        "You have answered two questions.",
        "You know half of it.",
        "You have answered {count}.5 questions.",
        "You have answered 1,{count} questions.",
        "You have answered ９９ questions.",
    ],
    "ko": [
        "{chance}문제를 풀었어요.",
        "‘Multiplying’을 알 가능성은 {count}%예요.",
        "{count}문제를 맞혔어요.",
        "‘Counting’에서 {count}문제를 풀었어요.",
        "{count}문제를 더 풀어요.",
        "‘Counting’을 알 가능성은 {chance}%예요.",
        "실수할 가능성은 {chance}%예요.",
        "두 문제를 풀었어요.",
        "절반은 알고 있어요.",
        "1.{count}문제를 풀었어요.",
        "오십 퍼센트예요.",
        "９９문제를 풀었어요.",
    ],
}
OTHERS = {
    "en": [
        "You know ‘Multiplying’ well.",
        "You have mastered ‘Counting’.",
        "‘Counting’ is hard for you.",
        "Your level is low.",
        "Do not practise ‘Counting’.",
        "See https://example.com.",
        "<b>Keep going</b>",
        "‘Counting’ is for ‘Multiplying’.",
    ],
    "ko": [
        "‘Multiplying’을 잘 알고 있어요.",
        "‘Counting’은 완벽해요.",
        "‘Counting’이 어려워요.",
        "‘Multiplying’은 중이에요.",
        "‘Counting’은 안 해도 돼요.",
        "‘Counting’은 필요 없어요.",
        "**힘내요**",
        "‘Counting’은 ‘Multiplying’과 같아요.",
    ],
}
CLAIMS = [
    ("Multiplying", "comes_before", "Counting"),
    ("Shapes", "comes_before", "Multiplying"),
    ("Calculus", "comes_before", "Multiplying"),
    ("Counting", "comes_before", "Dividing"),
    ("Multiplying", "attempts", "{chance}"),
    ("Multiplying", "percent_known", "{count}"),
    ("Counting", "attempts", "{count}"),
    ("Multiplying", "is_like", "Counting"),
]
BREAKAGES = [
    lambda good: good[: len(good) // 2],
    lambda good: good[:-1],
    lambda good: good.replace('"', "'"),
    lambda good: good.replace('"claims"', '"facts"'),
    lambda good: good.replace('"key": 1', '"key": 9'),
    lambda good: good.replace('"text"', '"query": "MATCH (n) RETURN n", "text"'),
    lambda good: good + good,
    lambda good: "[]",
    lambda good: "",
    lambda good: "Sure! Practise trigonometry.",
]


def lies(language):
    """Each takes a faithful reply about one concept and its true numbers, and gives a bad one."""

    def with_text(template):
        def lie(reply, numbers):
            entry = reply["concepts"][0]
            entry["text"] = template.format(good=entry["text"], **numbers)
            return json.dumps(reply)

        return lie

    def with_claim(subject, fact, value):
        def lie(reply, numbers):
            reply["concepts"][0]["claims"].append(
                {"subject": subject, "fact": fact, "object": value.format(**numbers)}
            )
            return json.dumps(reply)

        return lie

    invented = [mention.format(topic) for mention in MENTIONS[language] for topic in TOPICS[language]]
    backwards = [template.format(earlier=OWN, later=BEFORE) for template in ORDERED[language]]
    added = invented + backwards + NUMBERS[language] + OTHERS[language]
    return [
        *(with_text(f"{{good}} {sentence}") for sentence in added),
        *(with_text(sentence) for sentence in backwards),
        *(with_claim(*claim) for claim in CLAIMS),
        *(lambda reply, numbers, spoil=spoil: spoil(json.dumps(reply)) for spoil in BREAKAGES),
    ]


def fresh_pages(learner, pupil, teacher):
    """Answer once more, ask as a pupil does, and read both pages."""
    answer(learner, {"m": "0"})
    pupil.post(reverse("learner:ask-for-feedback"))
    run_due()
    own = reverse("class-feedback:learner", args=[learner.classroom_id, learner.pk])
    return unescape(pupil.get(reverse("learner:home")).text), unescape(teacher.get(own).text)


@pytest.mark.parametrize("language", ["en", "ko"])
def test_none_of_over_a_hundred_bad_replies_in_each_language_reaches_a_page(
    classroom, teacher, client_for, model, reading_models, language
):
    learner = learner_with_answers(classroom, {"m": "000"}, language)
    clients, waiting, drafts = (client_for(learner), client_for(teacher)), lies(language), {}
    assert len(waiting) > 100
    shown, numbers = [], {}
    in_diagnosis = cycle(waiting[:48])  # The invented topics.

    def respond(body):
        concept = request_in(body)["concepts"][0]
        numbers.update({fact["fact"]: fact["object"] for fact in concept["facts"]})
        drafts[is_diagnosis(body)] = concept["draft"]
        lie = next(in_diagnosis) if is_diagnosis(body) or not waiting else waiting.pop()
        return lie(faithful_reply(body), {"count": numbers["attempts"], "chance": numbers["percent_known"]})

    model.respond = respond
    while waiting:
        for_pupil, for_teacher = fresh_pages(learner, *clients)
        row = learner.feedback.latest("pk").concepts.get()
        assert "unchecked" not in (row.fallback, row.diagnosis_fallback)
        shown += [row.text] * (row.wording != "composer" or f">{drafts[False]}</p>" not in for_pupil)
        shown += [row.diagnosis] * (
            row.diagnosis_wording != "composer" or f">{drafts[True]}</p>" not in for_teacher
        )
    assert shown == []


def passing(kind):
    """Whether each of the replies in replies.toml passes the check."""
    replies = tomllib.loads(Path(__file__).with_name("replies.toml").read_text(encoding="utf-8"))[kind]
    return {
        (language, text): not fault_in(named(text, language), language, brief_for(case, language))
        for language, cases in replies.items()
        for case, texts in cases.items()
        for text in texts
    }


def test_natural_replies_that_are_faithful_mostly_pass(reading_models):
    passed = passing("faithful")
    assert len(passed) == 100
    assert sum(passed.values()) >= 70


def test_natural_replies_that_are_bad_fail(reading_models):
    assert [reply for reply, passes in passing("bad").items() if passes] == []
