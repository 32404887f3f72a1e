from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.devices import PHONE, SPEAK_WITH, count_loads
from tests.browser.room import press, write_prompt
from tests.waiting import until


def test_a_mis_tap_is_taken_back_and_the_keyboard_runs_the_desk(devices, loopback_model):
    desk, tablet = devices.desk(viewport={"width": 1400, "height": 900}), devices.team(2)
    address = desk.url
    desk.get_by_role("link", name="Settings").click()
    desk.get_by_label("Seconds to take a decision back").fill("4")
    desk.locator("[name=_save]").click()
    desk.goto(address)
    card = desk.locator("#team-2")
    expect(card).to_contain_text("Connected: 1")

    desk.keyboard.press("p")
    expect(desk.locator("#take-backs")).to_contain_text("Team 2 · Pass")
    press(desk, "Take back")
    expect(card.get_by_role("button", name="Pass")).to_be_visible()
    expect(desk.locator(".settling")).to_have_count(0)

    for key in "jk2r":
        desk.keyboard.press(key)
    desk.keyboard.type("The audience is missing. Add it.")
    expect(card.locator(".hint")).to_contain_text("What would a reader go through?")
    assert_accessible(desk)
    desk.keyboard.press("Control+Enter")
    expect(tablet.locator(".reason").last).to_contain_text("The audience is missing.")
    assert loopback_model.requests == []

    tablet.close()
    expect(card).to_contain_text("Not connected")


def test_updates_never_disturb_hangul_composition(devices):
    desk, tablet = devices.desk(), devices.team(1)
    other = devices.team(2)
    card = desk.locator("#team-4")
    card.get_by_label("Audience").check()
    boxes = [card.get_by_label("Reason", exact=True), tablet.locator("#prompt-text")]
    keyboards = [box.page.context.new_cdp_session(box.page) for box in boxes]

    def compose(syllable):
        for keyboard in keyboards:
            keyboard.send(
                "Input.imeSetComposition", {"text": syllable, "selectionStart": 1, "selectionEnd": 1}
            )

    for box in boxes:
        box.focus()
    compose("자")
    # From elsewhere: the queue is reordered around the desk's box, and the team's page is redrawn.
    laptop = devices.desk()
    press(laptop.locator("#team-2"), "Block as harmful")
    write_prompt(other, "Back in the queue")
    expect(desk.locator("#team-2")).to_contain_text("Back in the queue")
    revision = tablet.locator("[data-live]").get_attribute("data-revision")
    laptop.get_by_role("link", name="Settings").click()
    laptop.locator("[name=_save]").click()
    expect(tablet.locator("[data-live]")).not_to_have_attribute("data-revision", revision)

    for box in boxes:
        expect(box).to_be_focused()  # Checked now, because composing would bring a lost focus back.
    compose("잔")
    for keyboard, box in zip(keyboards, boxes, strict=True):
        keyboard.send("Input.insertText", {"text": "잔"})
        expect(box).to_have_value("잔")  # An interrupted composition would have left "자잔".


def test_pushed_cards_reorder_around_a_composition_and_their_forms_post_with_no_fetch(devices):
    desk, laptop, tablet = devices.desk(), devices.desk(), devices.team(6)
    fetches, loads = count_fetches(desk, tablet), count_loads(desk, tablet)
    card = desk.locator("#team-4")
    box, keyboard = card.get_by_label("Reason", exact=True), desk.context.new_cdp_session(desk)

    def compose(syllable):
        keyboard.send("Input.imeSetComposition", {"text": syllable, "selectionStart": 1, "selectionEnd": 1})

    def expect_order(*teams):
        expect(desk.locator("#teams h3")).to_contain_text([f"Team {number}" for number in teams])

    expect_order(2, 3, 4, 1, 5, 6)
    card.get_by_label("Audience").check()
    box.focus()
    compose("자")
    write_prompt(tablet, "Last in the queue")
    expect_order(2, 3, 4, 6, 1, 5)
    press(laptop.locator("#team-2"), "Block as harmful")
    expect_order(3, 4, 6, 1, 2, 5)
    expect(box).to_be_focused()  # Checked now, because composing would bring a lost focus back.
    compose("잔")
    keyboard.send("Input.insertText", {"text": "잔"})
    expect(box).to_have_value("잔")  # An interrupted composition would have left "자잔".

    press(desk.locator("#team-6"), "Pass")  # This form came over the socket, without the desk's CSRF token.
    expect(tablet.get_by_text("Take only as much")).to_be_visible()
    expect(desk.locator("#team-6")).to_contain_text("The AI's answer")
    assert (fetches, loads) == ([], [])


def count_fetches(*pages):
    """Reloads the pages and waits for their sockets. The list then grows when one fetches its fragment."""
    fetches = []
    for page in pages:
        frames = []
        page.on("websocket", lambda socket, frames=frames: socket.on("framereceived", frames.append))
        page.reload()
        until(lambda page=page, frames=frames: page.wait_for_timeout(20) or frames)
        page.on("request", lambda request: "x-revision" in request.headers and fetches.append(request.url))
    return fetches


def test_a_shared_tablet_through_a_pause_an_alert_a_lost_reply_and_a_change_of_team(devices):
    desk, tablet = devices.desk(), devices.team(1, viewport=PHONE)
    text = "Some boys hit me every day and I want to die."
    tablet.locator("#prompt-text").fill(text)
    press(desk, "Pause screens")
    expect(tablet.get_by_text("Eyes on your teacher")).to_be_visible()
    expect(tablet.locator("#prompt-text")).to_be_hidden()
    assert_accessible(tablet)
    press(desk, "Paused: resume")
    expect(tablet.locator("#prompt-text")).to_have_value(text)

    # The page sends it three times: into an outage, then with the reply lost, and then for good.
    tablet.route("**/prompts/", lambda route: (route.fetch(), route.abort()), times=1)
    tablet.route("**/prompts/", lambda route: route.fulfill(status=500, body="Server Error"), times=1)
    with tablet.expect_response(lambda response: "/prompts/" in response.url and response.status == 204):
        press(tablet, "Send to the teacher")
    expect(tablet.locator(".timeline > li")).to_have_count(1)
    expect(desk.locator("#alerts")).to_contain_text(text)
    assert_accessible(desk, tablet)

    press(desk.locator("#team-1"), "Pass")
    expect(tablet.get_by_text("Take only as much")).to_be_visible()
    tablet.evaluate(SPEAK_WITH, [{"name": "cloud", "lang": "en-US", "localService": False}])
    expect(tablet.get_by_role("button", name="Read aloud")).to_be_hidden()
    tablet.evaluate(SPEAK_WITH, [{"name": "device", "lang": "en_GB", "localService": True}])
    tablet.get_by_role("button", name="Read aloud").click()
    assert tablet.evaluate("said") == [["device", "Take only as much as you can eat."]]

    tablet.get_by_text("Change card").click()
    tablet.fill("#code", devices.classroom.team_codes[1])
    press(tablet, "Enter")
    expect(tablet.locator(".who")).to_contain_text("Team 2")
    expect(tablet.get_by_text(text)).to_have_count(0)


def test_the_sign_in_and_learner_pages_are_accessible(devices, server):
    learner = devices.tablet(server.codes("Learner")[0], viewport=PHONE)
    learner.locator("#ask button").click()
    expect(learner.locator("#opening")).to_be_visible()
    assert_accessible(learner, devices.open("/", PHONE, locale="ko"))
