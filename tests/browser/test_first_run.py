import pytest
from playwright.sync_api import expect

from tests.browser.devices import Devices
from tests.model_server import RETURNED_MODEL
from tests.server import Server


@pytest.fixture
def devices(chromium, empty_home, model_variables):
    """Of an empty server, in place of the shared one."""
    with Server(empty_home, **model_variables) as server:
        devices = Devices(chromium, server)
        yield devices
    assert devices.script_errors == []
    assert "Traceback" not in server.log.read_text()


def test_an_empty_server_gets_to_printed_cards_and_a_tested_model(devices, loopback_model):
    page = devices.phone("admin")
    expect(page.get_by_text("0 of 6 steps done")).to_be_visible()
    page.get_by_role("link", name="Continue setting up").click()

    page.fill("[name=old_password]", devices.server.password_of("admin"))
    page.fill("[name=new_password1]", "maple-river-41")
    page.fill("[name=new_password2]", "maple-river-41")
    page.get_by_role("button", name="Change my password").click()

    page.get_by_label("Sign-in names").fill("kim\nlee")
    page.get_by_label("School", exact=True).fill("한빛초등학교")
    page.get_by_role("button", name="Create teachers").click()
    expect(page.locator("#teachers code")).to_have_count(2)

    page.get_by_label("Classroom name").fill("5-1")
    page.get_by_label("Teacher", exact=True).select_option(label="kim")
    page.get_by_role("button", name="Create the classroom").click()
    page.get_by_role("link", name="Sign-in cards").click()
    expect(page.locator(".sign-in-card")).to_have_count(6)

    page.goto("/admin/setup/")
    loopback_model.will_reply("Incorrect API key", status=401)
    page.get_by_role("button", name="Test the model").click()
    expect(page.get_by_text("Check OPENAI_API_KEY")).to_be_visible()
    page.get_by_role("button", name="Test the model").click()
    expect(page.get_by_text(f"{RETURNED_MODEL} answered in")).to_be_visible()
    expect(page.get_by_text("5 of 6 steps done")).to_be_visible()
    expect(page.locator("#desk").get_by_role("link", name="Live desk")).to_be_visible()

    page.goto("/admin/classroom/user/?q=kim")
    page.get_by_role("button", name="Reset password").click()
    password = page.locator("#content code").inner_text()
    teacher = devices.open("/admin/classroom/course/", page.viewport_size)
    teacher.fill("[name=username]", "kim")
    teacher.fill("[name=password]", password)
    teacher.press("[name=password]", "Enter")
    teacher.get_by_role("button", name="Copy to my courses").first.click()
    expect(teacher.get_by_text("is your own copy")).to_be_visible()
