"""Conversations with the demo's library, with the real reading models and no chat model."""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.devices import PHONE, count_loads
from tests.browser.room import press

ACCOUNT = "책벌레 적금"
# The first answer waits for the models to load.
LOADING_MILLISECONDS = 120_000


@pytest.fixture
def tablet(reading_devices):
    tablet = reading_devices.team(1, viewport=PHONE, locale="ko")
    tablet.get_by_role("link", name="자료실에 물어보기").click()
    tablet.wait_for_url("**/library/*/")
    return tablet


def ask(tablet, question):
    tablet.locator("#asking:not([aria-busy]) textarea").fill(question)
    press(tablet, "물어보기")


def answer_to(tablet, question):
    number = tablet.locator(".turn").count() + 1
    ask(tablet, question)
    reply(tablet, number).wait_for(timeout=LOADING_MILLISECONDS)
    return reply(tablet, number)


def reply(tablet, number):
    return tablet.locator(f".turn[data-state=ready]:nth-child({number}) .reply")


def test_a_team_chooses_an_account_works_out_its_payout_and_checks_the_source(tablet):
    loads = count_loads(tablet)

    answer_to(tablet, "초등학생에게 맞는 적금은 뭐가 있어?")
    expect(tablet.locator(".choice").first).to_have_text(ACCOUNT)
    expect(tablet.locator("#question")).to_have_value("")

    tablet.context.set_offline(True)
    ask(tablet, "그 적금 우대금리 조건은 뭐야?")
    expect(tablet.locator("#error-asking")).not_to_be_empty()
    tablet.context.set_offline(False)
    expect(reply(tablet, 2)).to_contain_text("독서 기록")

    ask(tablet, "그럼 한 달에 30만원씩 넣으면 얼마 받아?")
    # 300,000 won for 12 months at 2.8%, compounded, earns 55,069 won, less 7,700 and 770 of tax.
    expect(reply(tablet, 3).locator(".result").first).to_contain_text("3,646,599원")
    expect(tablet.locator(".turn")).to_have_count(3)
    assert loads == []
    assert_accessible(tablet)

    tablet.locator("#question").fill("중간에 해지하")
    reply(tablet, 1).locator("summary").nth(1).click()
    reply(tablet, 1).get_by_role("link", name="1쪽").first.click()
    expect(tablet.locator(".highlight").first).to_be_in_viewport()
    expect(tablet.locator("mark").first).to_contain_text("만 14세 미만")
    assert_accessible(tablet)
    tablet.get_by_role("link", name="대화로 돌아가기").click()
    expect(tablet.locator("#question")).to_have_value("중간에 해지하")

    tablet.get_by_role("link", name="계산기에서 숫자 바꿔 보기").first.click()
    expect(tablet.locator("main")).to_contain_text("3,646,599원")


def test_a_team_asks_about_the_trip_and_then_the_library_as_children_type(tablet):
    expect(answer_to(tablet, "채험학습 어디로 가요?")).to_contain_text("화폐 박물관")
    expect(answer_to(tablet, "참가비 얼마야")).to_contain_text("12,000원")
    on_books = answer_to(tablet, "책은 몇권까지 빌릴수있어ㅠㅠ")
    expect(on_books).to_contain_text("3권까지")
    expect(on_books.locator(".citation").first).to_contain_text("학교 도서관 이용 안내")
    declined = answer_to(tablet, "공룡은 왜 멸종했어?")
    expect(declined).to_contain_text("찾지 못했어요")
    expect(declined.locator(".citation")).to_have_count(0)
    assert_accessible(tablet)
