"""A teacher corrects a notice, hides an answer and closes the library, while a team's chat stays open."""

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.devices import PHONE, Devices, count_loads
from tests.browser.room import press
from tests.server import Server

QUESTION = "How much does the museum trip cost for each pupil?"


def upload(desk, name, fee):
    text = f"# Museum trip\n\nThe museum trip costs {fee} won for each pupil.\n"
    desk.set_input_files("#files", {"name": name, "mimeType": "text/markdown", "buffer": text.encode()})
    press(desk, "Upload")


def test_an_open_chat_follows_what_the_teacher_does_to_its_library(chromium, demo_home):
    with Server(demo_home, "--demo") as server:
        devices = Devices(chromium, server)
        tablet, desk = devices.tablet(server.codes("Team 1")[0], viewport=PHONE), devices.phone("teacher")
        tablet.get_by_role("link", name="Ask the library").click()
        tablet.wait_for_url("**/library/*/")
        library, loads = f"/admin/library{tablet.url.removeprefix(server.url)}", count_loads(tablet)

        desk.goto(f"{library}health/")
        upload(desk, "Museum trip.md", "12,000")
        expect(desk.locator(".holdings li", has_text="Museum trip.md")).to_contain_text("Ready")
        upload(desk, "museum trip (1).md", "9,000")
        expect(desk.locator(".decision")).to_contain_text("9,000")
        assert_accessible(desk)
        tablet.fill("#question", QUESTION)
        press(tablet, "Ask")
        expect(tablet.locator(".reply")).to_contain_text("12,000")
        expect(tablet.locator(".reply")).not_to_contain_text("9,000")

        press(desk, "Replace the other with this file")
        expect(tablet.locator(".outdated")).to_contain_text("older version")
        assert_accessible(tablet)

        desk.goto("/admin/agents/thread/")
        desk.get_by_role("link", name="Read the conversation").first.click()
        press(desk, "Hide the answer")
        expect(tablet.locator(".reply")).to_have_text("The teacher has hidden this answer.")
        press(desk, "Show the answer again")
        expect(tablet.locator(".reply")).to_contain_text("12,000")

        tablet.fill("#question", "And the bus")
        for is_open in (False, True):
            desk.goto(f"{library}change/")
            for box in desk.locator("[name=classrooms]").all():
                box.set_checked(is_open)
            desk.locator("[name=_save]").click()
            expect(tablet.locator("#closed")).to_have_count(0 if is_open else 1)
        expect(tablet.locator("#question")).to_have_value("And the bus")
        assert loads == []
    assert devices.script_errors == []
    assert "Traceback" not in server.log.read_text()
