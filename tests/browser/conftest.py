import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.devices import Devices
from tests.model_server import ModelServer
from tests.server import Server

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=30_000)


# Not for the whole session: Django refuses queries while Playwright's event loop runs.
@pytest.fixture(scope="package")
def _browser():
    # The shell is the same engine without the windows, at half the cost.
    names = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else ["chromium-headless-shell", "chromium"]
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def chromium(_browser):
    yield _browser
    for context in _browser.contexts:
        context.close()


@pytest.fixture
def loopback_model():
    server = ModelServer()
    yield server
    server.close()


@pytest.fixture
def serve(demo_home, loopback_model):
    variables = {
        "GENERATOR": "openai",
        "OPENAI_MODEL": "loopback",
        "OPENAI_BASE_URL": f"{loopback_model.url}/v1",
    }
    return lambda **options: Server(demo_home, "--demo", **variables, **options)


@pytest.fixture
def server(serve):
    with serve() as server:
        yield server
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def devices(chromium, server):
    devices = Devices(chromium, server)
    yield devices
    assert devices.script_errors == []
