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

    def send(text, decision="pass", is_question=False, **grounds):
        prompt = submit_prompt(teams[0], run, text, is_question=is_question)
        review_prompt(prompt, decision, by=teacher, **grounds)
        run_due()
        return prompt

    return send


def on_paper(response):
    page = html.fromstring(response.text)
    for hidden in page.find_class("screen-only") + page.find_class("alerts"):
        hidden.drop_tree()
    return page


def test_after_closing_she_sees_the_class_and_each_pupils_changes(model, write, phone, desk, teacher):
    first = write(FIRST, "return", reason="언제 더운가요?")
    write(SECOND)
    write(f"“{FIRST}”에서 근거가 뭐예요? 힌트 좀 주세요.", is_question=True)
    write(THIRD)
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


def test_flagged_blocked_and_erased_words_reach_no_paper_as_changes(write, phone, desk, teacher, screener):
    screener.distress.append("무서워요")
    run = write(f"{FIRST} 민준이가 무서워요").submission.run
    write(FIRST)
    write(f"{FIRST} 바보", "block")
    erased = write(f"{FIRST} 비밀")
    write(SECOND)
    erase(erased, by=teacher)
    for path in (f"runs/{run.pk}/drafts/all/", "portfolios/"):
        paper = on_paper(phone.get(desk + path))
        assert not any(word in paper.text_content() for word in ("민준", "무서워요", "바보", "비밀"))
        assert paper.xpath("//p/ins/text()") == ["여름"]


def test_a_friends_name_is_read_on_screen_and_masked_on_paper(model, write, phone, desk, screener):
    screener.names.append("보람")  # Also a common noun, so only the model knows it for a name.
    model.respond = lambda _body: "민준 이야기가 좋아요.\n\n- 보람 이야기도요.\n\n끝을 다듬어요."
    story = "민준이가 바통을 주었다. 보람이는 응원했다."
    run = write(story).submission.run
    write(f"{story} 전화는 010-2345-6789", "return", reason="민준이 번호는 빼요.")
    write(f"{story} 우리가 이겼다.")

    for path in (f"runs/{run.pk}/drafts/all/", "portfolios/"):
        page = phone.get(desk + path)
        paper = on_paper(page)
        text = paper.text_content()
        assert story in page.text
        assert not any(words in text for words in ("민준", "보람", "2345", "Left out"))
        assert all(
            words in text for words in ("바통을 주었다", "[a name]", "[a phone number]", "번호는 빼요")
        )
        assert "우리가 이겼다." in paper.xpath("//p/ins/text()")
        assert "끝을 다듬어요." in paper.xpath("//div/p/text()")
    overview = on_paper(phone.get(f"{desk}runs/{run.pk}/drafts/"))
    assert overview.xpath("//tbody//td/text()")[:2] == ["3", str(len(story))]


def test_what_cannot_be_masked_is_left_out(write, phone, desk, screener):
    run = write(f"{FIRST} 서연이도 그랬다.").submission.run
    write(FIRST)
    screener.is_away = True
    text = on_paper(phone.get(f"{desk}runs/{run.pk}/drafts/all/")).text_content()
    assert ("서연" in text, "Left out" in text, FIRST in text) == (False, True, True)


def test_a_fresh_start_is_shown_whole(write, phone, desk):
    run = write(FIRST).submission.run
    write("도서관을 토요일에도 열어 주세요. 주말에 읽을 책이 없어요.")
    page = phone.get(f"{desk}runs/{run.pk}/drafts/all/").text
    assert "First against last" in page
    assert "<ins>" not in page
