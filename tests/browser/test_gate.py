from playwright.sync_api import expect

from tests.browser.classrooms import sign_ins_in
from tests.browser.devices import Devices, count_loads
from tests.browser.room import write_prompt
from tests.server import Server

VAGUE = "Tell us about leftovers."
REASON = "A reader would wonder who is leaving what."
REVISED = "Our 24 fifth-graders leave their greens. Suggest ways to leave less."


def test_write_return_revise_pass_answer_with_no_reload(devices, loopback_model):
    desk = devices.desk()
    first, second = (devices.team(1) for _ in range(2))
    notices = []
    second.on("websocket", lambda socket: socket.on("framereceived", notices.append))
    second.reload()
    loads, card = count_loads(desk, first, second), desk.locator("#team-1")

    write_prompt(first, VAGUE)
    expect(second.get_by_text("Waiting for the teacher")).to_be_visible()
    expect(second.locator("#composer")).to_be_hidden()

    expect(card).to_contain_text(VAGUE)
    card.get_by_label("Audience").check()
    card.get_by_label("Reason", exact=True).fill(REASON)
    card.get_by_role("button", name="Return", exact=True).click()
    for tablet in (first, second):
        expect(tablet.locator(".reason")).to_contain_text(REASON)
        expect(tablet.locator("#prompt-text")).to_have_value(VAGUE)

    write_prompt(second, REVISED)
    expect(card).to_contain_text("Version 2")
    loopback_model.respond = lambda body: "Take **a small helping** first."
    card.get_by_role("button", name="Pass").click()
    for tablet in (first, second):
        expect(tablet.locator(".answer strong")).to_have_text("a small helping")

    assert loads == []
    assert notices, "The changes should have come over the socket."
    assert loopback_model.requests[-1]["messages"][1:] == [{"role": "user", "content": REVISED}]


def test_an_answer_survives_the_server_being_killed(chromium, new_home, model_variables, loopback_model):
    home = new_home()
    with Server(home, **model_variables) as server:
        devices = Devices(chromium, server, sign_ins_in(home)[0])
        desk, tablet = devices.desk(), devices.team(1)
        loads = count_loads(tablet)
        loopback_model.answering.clear()
        write_prompt(tablet, REVISED)
        desk.locator("#team-1").get_by_role("button", name="Pass").click()
        expect(tablet.get_by_text("The answer is coming")).to_be_visible()
        server.process.kill()

    expect(tablet.get_by_text("Offline")).to_be_visible()
    loopback_model.answering.set()
    with Server(home, port=server.port, **model_variables):
        expect(tablet.locator(".answer .prose")).to_have_count(1, timeout=40_000)
        expect(tablet.get_by_text("Offline")).to_be_hidden()
    assert (loads, devices.script_errors) == ([], [])
    assert "Traceback" not in server.log.read_text()
