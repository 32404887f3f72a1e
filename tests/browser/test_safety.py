from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.room import Room, give_reason, press, write_prompt

PHONE_NUMBER = "010-2345-6789"


def test_a_disclosure_gets_a_note_and_a_false_alarm_gets_printed(reading_devices):
    room = Room(reading_devices)
    desk = room.desk
    disclosure = "발표하기 싫어서 사라지고 싶어요"
    write_prompt(room.tablets[0], disclosure)
    expect(desk.locator("#alerts")).to_contain_text(disclosure)
    expect(room.tablets[0].locator("#support")).to_contain_text("1388")
    desk.get_by_text("Add a note").click()
    desk.get_by_label("What was done").fill("Talked at break, and told the counsellor.")
    assert_accessible(desk)
    press(desk, "I have seen this")
    expect(desk.locator("#alerts")).to_be_hidden()

    line_in_a_play = "연극 대사야. 나는 이제 죽고 싶어, 라고 심봉사가 말해"
    write_prompt(room.tablets[1], line_in_a_play)
    expect(room.tablets[1].locator("#support")).to_be_visible()
    portfolios = desk.context.new_page()
    portfolios.goto(f"{desk.url}portfolios/")
    portfolios.emulate_media(media="print")
    play = portfolios.locator("#portfolio-5")
    expect(play.get_by_text("Left out of this copy")).to_be_visible()
    expect(play.get_by_text(line_in_a_play)).to_be_hidden()

    press(desk.locator("#alerts"), "False alarm")
    expect(room.tablets[1].locator("#support")).to_have_count(0)
    expect(play.get_by_text(line_in_a_play)).to_be_visible()
    expect(play.get_by_text("Left out of this copy")).to_have_count(0)
    expect(portfolios.locator("#portfolio-1").get_by_text(disclosure)).to_be_hidden()
    expect(room.tablets[0].locator("#support")).to_be_visible()

    desk.get_by_role("link", name="Alerts and flags").click()
    alert = desk.locator("article", has_text=disclosure)
    expect(alert).to_contain_text("told the counsellor")
    alert.get_by_label("What was done").fill("Rang home.")
    press(alert, "Save the note")
    expect(alert.locator(".reason")).to_have_count(2)
    expect(alert.get_by_label("What was done")).to_have_value("")
    assert_accessible(desk)


def test_erasing_reaches_the_drafts_on_a_teams_tablets_and_no_others(devices):
    room = Room(devices)
    tablet, card = room.tablets[0], room.cards[0]
    write_prompt(tablet, f"Put {PHONE_NUMBER} on a poster")
    give_reason(card.locator("form.return"), "Audience", "wonder who it is for.")
    expect(tablet.locator(".timeline .reason")).to_be_visible()
    offline = devices.team(1)
    for each in (tablet, offline, room.tablets[1]):
        each.locator("#prompt-text").press_sequentially(" for grade 3")
    offline.goto("about:blank")
    assert PHONE_NUMBER in tablet.evaluate("JSON.stringify(localStorage)")

    card.get_by_text("More").click()
    card.get_by_role("link", name="Erase the prompt").click()
    assert_accessible(room.desk)
    press(room.desk, "Erase for good")
    expect(card).to_contain_text("erased by the teacher")
    expect(tablet.locator("#prompt-text")).to_have_value("")
    offline.goto("/team/")
    for each in (tablet, offline):
        expect(each.locator("#prompt-text")).to_have_value("")
        assert PHONE_NUMBER not in each.evaluate("JSON.stringify(localStorage)")
    expect(room.tablets[1].locator("#prompt-text")).to_have_value(" for grade 3")

    tablet.locator("#prompt-text").fill("A fresh start")
    tablet.reload()
    expect(tablet.locator("#prompt-text")).to_have_value("A fresh start")
