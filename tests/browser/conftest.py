"""`devices` gives a test a classroom of its own on a shared server.

A test that needs an empty school, changes the library or kills the server starts its own.
"""

import os
import shutil
import sqlite3
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from core.language import Reader
from tests.browser.classrooms import sign_ins_in
from tests.browser.devices import Devices
from tests.homes import made_once
from tests.model_server import ModelServer, helpful_reply
from tests.server import Server
from tests.waiting import until

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
ADD_CLASSROOMS = "from tests.browser.classrooms import add_to_the_demo; add_to_the_demo()"
LESSON_JOBS = "SELECT 1 FROM core_job WHERE lane IN ('gate', 'answers') AND status IN ('queued', 'running')"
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


@pytest.fixture(scope="package")
def _loopback_model():
    with closing(ModelServer()) as model:
        yield model


@pytest.fixture
def loopback_model(_loopback_model):
    _loopback_model.requests.clear()
    _loopback_model.script.clear()
    _loopback_model.respond = helpful_reply
    yield _loopback_model
    _loopback_model.answering.set()


@pytest.fixture(scope="package")
def model_variables(_loopback_model):
    """What makes a server call the loopback model."""
    return {"GENERATOR": "openai", "OPENAI_MODEL": "loopback", "OPENAI_BASE_URL": f"{_loopback_model.url}/v1"}


@pytest.fixture(scope="package")
def new_home(_demo, tmp_path_factory):
    """Makes a data folder of the demo, with the tests' classrooms added."""
    original = made_once(_demo.with_name("classrooms-home"), ["shell", "--command", ADD_CLASSROOMS], _demo)
    return lambda: shutil.copytree(original, tmp_path_factory.mktemp("school"), dirs_exist_ok=True)


class SharedServer(Server):
    def __init__(self, home, **variables):
        super().__init__(home, "--demo", **variables)
        self._unused_classrooms = sign_ins_in(home)

    @contextmanager
    def lend_a_classroom(self, chromium):
        assert self._unused_classrooms, "Raise COUNT in tests/browser/classrooms.py."
        devices, earlier_log = Devices(chromium, self, self._unused_classrooms.pop()), self.log.read_text()
        yield devices
        assert devices.script_errors == []
        assert "Traceback" not in self.log.read_text().removeprefix(earlier_log)

    def finish_lesson_jobs(self):
        with closing(sqlite3.connect(self.home / "tutorgate.sqlite3")) as database:
            until(lambda: not database.execute(LESSON_JOBS).fetchall())


@pytest.fixture(scope="package")
def server(new_home, model_variables):
    with SharedServer(new_home(), **model_variables) as server:
        yield server


@pytest.fixture
def devices(chromium, server, loopback_model):
    """With the loopback chat model, and a stand-in for screening."""
    with server.lend_a_classroom(chromium) as devices:
        yield devices
        loopback_model.answering.set()
        server.finish_lesson_jobs()  # The next test's model must hear nothing of this one.


@pytest.fixture(scope="package")
def _reading_server(new_home, _real_reading_models):
    # The reading process ends with whoever started it. Started from here, it serves the later tests too.
    Reader(_real_reading_models).signs(["안녕"])
    with SharedServer(new_home(), READING_MODELS="on") as server:
        yield server


@pytest.fixture
def reading_devices(chromium, _reading_server):
    """With the real reading models, and no chat model."""
    with _reading_server.lend_a_classroom(chromium) as devices:
        yield devices
