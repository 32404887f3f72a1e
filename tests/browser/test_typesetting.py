"""The keypad and the spoken text, on a page made of their templates and the real scripts."""

import pytest
from django.conf import settings
from django.template import Context, Template
from playwright.sync_api import expect

from knowledge.models import Item
from tests.browser.accessibility import assert_accessible
from tests.browser.devices import PHONE, SPEAK_WITH

PAGE = """{% extends "base.html" %}{% block main %}<section class="panel stack" data-spoken>
  {% include "knowledge/items/question.html" %}{% include "core/web/read_aloud.html" %}
  {% include "tracing/practice/keypad.html" %}
</section>{% endblock %}"""
VOICES = [{"name": language, "lang": language, "localService": True} for language in ("ko", "en")]
SPOKEN = {
    "ko": {
        "3 1/10 + 2 1/7 = □": "3과 10분의 1 더하기 2와 7분의 1은 네모",
        "넓이는 몇 cm²인가요? 1/2 m": "넓이는 몇 제곱센티미터인가요? 2분의 1 미터",
        "(5 - 2) × 10^3 ○ √49": "괄호 열고 5 빼기 2 괄호 닫고 곱하기 10의 세제곱 동그라미 루트 49",
        "1/3 < 1/2": "3분의 1은 2분의 1보다 작다",
    },
    "en": {
        "3 1/10 - 3/2 = □/7": "3 and 1 tenth minus 3 halves equals box over 7",
        "It's 1 m, 12 cm² and 90°.": "It's 1 metre, 12 square centimetres and 90 degrees.",
        "On 2026/3/4": "On 2026/3/4",
    },
}


def show(chromium, item, value=""):
    html = Template(PAGE).render(Context({"item": item, "key": 1, "value": value}))
    page = chromium.new_context(viewport=PHONE, has_touch=True).new_page()

    def serve(route):
        if name := route.request.url.partition("/static/")[2]:
            route.fulfill(path=settings.STATICFILES_DIRS[0] / name)
        else:
            route.fulfill(body=html, content_type="text/html")

    page.route("**/*", serve)
    page.goto("http://localhost/")
    return page


def test_a_fraction_is_entered_by_touch_or_by_keyboard(chromium):
    page = show(chromium, Item(question="1/2 + 1/3", kind="number"), value="12/18")
    answer = page.locator("[name=answer]")
    expect(page.get_by_label("Denominator")).to_have_value("18")
    expect(answer).to_have_attribute("inputmode", "none")
    for key in ["erase"] * 5 + ["2", "next", "1", "next", "3"]:
        page.locator(f"[data-key='{key}']").tap()
    expect(answer).to_have_value("2 1/3")
    for typed in ("4 5/6", "17/12"):
        answer.fill("")
        page.get_by_label("Whole number").press_sequentially(typed)
        expect(answer).to_have_value(typed)
    assert_accessible(page)


@pytest.mark.parametrize("language", SPOKEN)
def test_maths_and_figures_are_spoken_in_words(chromium, language):
    figure = '<svg role="img" aria-label="2 3/4"><text>unspoken</text></svg>'
    page = show(chromium, Item(question="\n".join(SPOKEN[language]), figure=figure))
    page.evaluate(SPEAK_WITH, VOICES)
    page.get_by_role("button", name="Read aloud").click()
    lines = [*SPOKEN[language].values(), {"ko": "2와 4분의 3", "en": "2 and 3 quarters"}[language]]
    assert page.evaluate("said") == [[language, line] for line in lines]
