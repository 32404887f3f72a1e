from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.devices import Devices
from tests.homes import files_holding
from tests.server import Server

KEY = "sk-browser-0123456789"


def test_an_administrator_connects_a_model_on_a_phone_with_no_restart(chromium, empty_home, loopback_model):
    with Server(empty_home) as server:
        devices = Devices(chromium, server)
        page = devices.phone("admin")
        page.get_by_role("link", name="No model is connected").click()

        page.get_by_label("Provider").select_option("compatible")
        page.get_by_label("Server address").fill(f"{loopback_model.url}/v1")
        page.get_by_label("API key").fill(KEY)
        page.get_by_role("button", name="List its models").click()
        page.get_by_label("Models on this server").select_option("loopback")
        loopback_model.will_reply("insufficient_quota", status=429)
        page.get_by_role("button", name="Test and connect").click()
        expect(page.locator("#outcome")).to_contain_text("Add credit")
        assert_accessible(page)

        page.get_by_label("Model", exact=True).press("Enter")
        expect(page.locator("#in-use")).to_contain_text("Five answers to compare")
        expect(page.get_by_label("API key")).to_be_empty()
        assert_accessible(page)
        assert loopback_model.keys[-1] == f"Bearer {KEY}"
        assert files_holding(KEY, empty_home) == ["model-connection.json"]

        page.get_by_role("button", name="Disconnect").click()
        expect(page.get_by_text("No model is connected")).to_be_visible()
        assert (files_holding(KEY, empty_home), devices.script_errors) == ([], [])
