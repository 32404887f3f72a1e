import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.devices import Devices
from tests.model_server import ModelServer
from tests.server import Server

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=15_000)


@pytest.fixture
def chromium():
    with sync_playwright() as playwright:
        path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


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
