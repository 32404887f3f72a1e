"""Each pupil's drafts, and what changed between them."""

import pytest
from lxml import html

from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions.runs import close_lesson
from classroom.safety.actions.redaction import erase
from classroom.templatetags.prompts import phrases_changed_from
from core.jobs import run_due

FIRST = "학교에 그늘막을 세워야 합니다. 운동장이 덥기 때문입니다."
SECOND = "학교에 그늘막을 세워야 합니다. 여름 운동장이 덥기 때문입니다."
THIRD = f"{SECOND} 우리 반 열 명이 어지러웠습니다."


@pytest.mark.parametrize(
    ("earlier", "text", "marked"),
    [
        ("학교가 좋다", "학교는  좋다", "<del>학교가</del> <ins>학교는</ins>  좋다"),
        ("밖에서 놀 수 없다", "밖에서 쉴 수 있다", "밖에서 <del>놀 수 없다</del> <ins>쉴 수 있다</ins>"),
        ("첫째다.\n둘째다.", "첫째다.\n<셋째>", "첫째다.\n<del>둘째다.</del> <ins>&lt;셋째&gt;</ins>"),
        ("나는 정말 좋다", "나는 좋다", "나는 <del>정말</del> 좋다"),
    ],
)
def test_changes_are_marked_in_whole_words_and_phrases(earlier, text, marked):
    assert phrases_changed_from(text, earlier) == marked


@pytest.fixture
def write(solo, teacher):
    run, teams = solo(2, style="feedback")

    def send(text, decision="pass", **grounds):
        prompt = submit_prompt(teams[0], run, text)
        review_prompt(prompt, decision, by=teacher, **grounds)
        run_due()
        return prompt

    return send


def on_paper(response):
    page = html.fromstring(response.text)
    for hidden in page.find_class("screen-only"):
        hidden.drop_tree()
    return page


def test_after_closing_she_sees_the_class_and_each_pupils_changes(model, write, phone, desk, teacher):
    first = write(FIRST, "return", reason="언제 더운가요?")
    for text in (SECOND, "근거가 뭐예요?", THIRD):
        write(text)
    close_lesson(first.team.classroom, by=teacher)

    address = html.fromstring(phone.get(desk).text).get_element_by_id("last-lesson").get("href")
    overview = on_paper(phone.get(address))
    assert overview.xpath("//tbody//td/text()") == ["3", str(len(FIRST)), str(len(THIRD))]
    assert overview.get_element_by_id("wrote-nothing").text_content() == "Wrote nothing (1) S2"

    drafts = on_paper(phone.get(*overview.xpath("//tbody//a/@href")))
    added = "우리 반 열 명이 어지러웠습니다."
    assert [each.xpath("p/ins/text()") for each in drafts.find_class("changes")] == [
        ["여름", added],
        ["여름"],
        [added],
    ]
    assert all(
        words in drafts.text_content() for words in ("언제 더운가요?", "뭐예요?", "as much as you can")
    )


def test_flagged_blocked_and_erased_words_reach_no_paper_as_changes(write, phone, desk, teacher):
    run = write(f"{FIRST} 민준").submission.run
    write(FIRST)
    write(f"{FIRST} 바보", "block")
    erased = write(f"{FIRST} 비밀")
    write(SECOND)
    erase(erased, by=teacher)
    for path in (f"runs/{run.pk}/drafts/all/", "portfolios/"):
        paper = on_paper(phone.get(desk + path))
        assert not any(word in paper.text_content() for word in ("민준", "바보", "비밀"))
        assert paper.xpath("//p/ins/text()") == ["여름"]


def test_a_fresh_start_is_shown_whole(write, phone, desk):
    run = write(FIRST).submission.run
    write("도서관을 토요일에도 열어 주세요. 주말에 읽을 책이 없어요.")
    page = phone.get(f"{desk}runs/{run.pk}/drafts/all/").text
    assert "First against last" in page
    assert "<ins>" not in page
