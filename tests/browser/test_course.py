"""All eight lessons, with a teacher on a phone and three teams."""

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.devices import count_loads
from tests.browser.room import Room, give_reason, mark_options, press, reflect, write_prompt


def test_the_whole_course(devices, loopback_model):
    room = Room(devices)
    cards = room.desk.context.new_page()
    cards.goto(f"{room.desk.url}cards/")
    expect(cards.locator(".code")).to_have_text(devices.classroom.team_codes)
    cards.close()
    loads = count_loads(room.desk, *room.tablets)
    judge(room)
    choose(room)
    go_offline_in_mid_draft(room)
    go_offline_in_mid_answer(room, loopback_model)
    make_a_poster(room)
    calls = len(loopback_model.requests)
    retrace(room)
    return_to_peers(room)
    transfer(room)
    assert len(loopback_model.requests) == calls
    assert len(loads) == 1, "Only the tablet that tests its draft should have reloaded."

    room.desk.get_by_role("link", name="Portfolios").click()
    portfolio = room.desk.locator("#portfolio-1")
    expect(portfolio.locator("h2")).to_have_count(8)
    for text in ["Hers fit our class.", "wonder who it is for", "Our numbers became the title."]:
        expect(portfolio).to_contain_text(text)
    assert_accessible(room.desk)


def judge(room):
    room.open_lesson(1)
    first, second, third = room.tablets
    write_prompt(first, "How do we leave less?")
    write_prompt(second, "How can we eat more?")
    third.locator("#prompt-text").fill("Send the ideas to team6@example.com")
    expect(third.locator("#composer-hint")).to_contain_text("an e-mail address")
    press(third, "Ask the AI")
    expect(third.locator("#state")).to_contain_text("on hold")
    expect(room.cards[2]).to_contain_text("⚑ An e-mail address")
    assert_accessible(room.desk, third)
    write_prompt(third, "Give us some ideas.")

    for tablet in room.tablets:
        mark_options(tablet, "Does not fit our school")
        expect(tablet.locator("#composer")).to_be_hidden()
    room.desk.get_by_label("Ask your own detailed prompt").fill("Our 24 pupils leave their greens.")
    press(room.desk, "Ask and preview")
    expect(room.desk.locator("#own-prompt .option")).to_have_count(5)
    expect(first.get_by_text("leave their greens")).to_have_count(0)
    press(room.desk, "Publish to the class")
    for tablet in room.tablets:
        reflect(tablet, "Hers fit our class.")
    assert_accessible(room.desk, third)

    portfolio = room.desk.context.new_page()
    portfolio.on("dialog", lambda dialog: dialog.accept())
    portfolio.goto(f"{room.desk.url}portfolios/1/")
    portfolio.locator(".judgment").first.get_by_role("link", name="Erase").click()
    press(portfolio, "Erase for good")
    expect(first.locator(".option textarea").first).to_have_value("")
    portfolio.close()


def choose(room):
    room.open_lesson(2)
    room.everyone_writes("Ideas, please")
    expect(room.tablets[2].locator("#state")).to_contain_text("in line")
    expect(room.cards[0].get_by_role("checkbox")).to_have_count(6)
    give_reason(room.cards[0], "Role", "wonder who it is for.")
    expect(room.tablets[0].locator(".reason")).to_contain_text(
        "Someone reading this would wonder who it is for."
    )
    write_prompt(room.tablets[0], "Ideas from a nutritionist, please (1)")
    expect(room.cards[0].locator("ins")).to_contain_text("from a nutritionist")
    assert_accessible(room.desk)
    room.pass_everyone()
    assert_accessible(room.tablets[2])
    for tablet in room.tablets:
        mark_options(tablet, "O")
        reflect(tablet, "We will try the second.")


def go_offline_in_mid_draft(room):
    room.open_lesson(3)
    tablet, draft = room.tablets[0], "15 of our 24 leave their greens."
    tablet.locator("#prompt-text").fill(draft[:12])
    tablet.reload()
    expect(tablet.locator("#prompt-text")).to_have_value(draft[:12])

    tablet.context.set_offline(True)
    expect(tablet.get_by_text("Offline")).to_be_visible()
    write_prompt(tablet, draft)
    expect(tablet.get_by_text("sent by itself")).to_be_visible()
    assert_accessible(tablet)
    tablet.context.set_offline(False)
    expect(room.cards[0]).to_contain_text(draft)
    for other in room.tablets[1:]:
        write_prompt(other, "Most of us leave the soup.")
    room.pass_everyone()
    expect(tablet.locator(".timeline > li", has_text=draft)).to_have_count(1)


def go_offline_in_mid_answer(room, model):
    room.open_lesson(4)
    room.everyone_writes("A ten-minute game for first-graders, with no money")
    model.answering.clear()
    for card in room.cards:
        press(card, "Pass")
    tablet = room.tablets[1]
    expect(tablet.get_by_text("The answer is coming")).to_be_visible()
    tablet.context.set_offline(True)
    expect(tablet.get_by_text("Offline")).to_be_visible()
    model.answering.set()
    expect(room.cards[1]).to_contain_text("The AI's answer")
    expect(tablet.locator(".prose")).to_have_count(0)
    tablet.context.set_offline(False)
    expect(tablet.locator(".prose")).to_be_visible()
    expect(tablet.get_by_text("Offline")).to_be_hidden()


def make_a_poster(room):
    room.open_lesson(5)
    room.tablets[0].get_by_label("We said who will read it.").check()
    assert_accessible(room.tablets[2])
    room.everyone_writes("A poster for first-graders")
    expect(room.cards[0]).to_contain_text("☑ We said who will read it.")
    room.pass_everyone()


def retrace(room):
    room.open_lesson(6)
    assert_accessible(room.tablets[2])
    for tablet, card in zip(room.tablets, room.cards, strict=True):
        earlier = tablet.locator("#look-back > li", has_text="A poster for first-graders")
        earlier.get_by_label("Audience").check()
        press(earlier, "Save")
        reflect(tablet, "Our numbers became the title.")
        expect(card).to_contain_text("Prompts tagged: 1 of 1")


def return_to_peers(room):
    room.open_lesson(7)
    room.everyone_writes("A letter to the third grade")
    for card in room.cards:
        expect(card).to_contain_text("Handed in")
    press(room.desk, "Deal the prompts")
    for tablet in room.tablets:
        dealt = tablet.locator("#dealt > li")
        expect(dealt).to_have_count(2)
        expect(tablet.locator("#dealt")).not_to_contain_text(
            tablet.locator(".timeline .written").first.inner_text()
        )
        for prompt in dealt.all():
            give_reason(prompt, "Purpose", "feel lost.")
            expect(prompt).to_contain_text("What we told them")
    for tablet in room.tablets:
        expect(tablet.get_by_text("From another team")).to_have_count(2)
    assert_accessible(room.desk, room.tablets[2])


def transfer(room):
    room.open_lesson(8)
    room.everyone_writes("How can we save electricity?")
    for tablet, card in zip(room.tablets, room.cards, strict=True):
        expect(tablet.locator(".timeline .badge")).to_have_text("Handed in")
        expect(card).to_contain_text("Handed in")
        expect(card.get_by_role("button", name="Pass")).to_have_count(0)
