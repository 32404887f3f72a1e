import re
import sqlite3
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tests.server import Server, run_command


def sign_in(browser, username, password):
    browser.get("/admin/login/")
    form = {"username": username, "password": password, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    return browser.post("/admin/login/", data=form)


def test_the_demo_serves_a_school_with_styles_and_translations(tmp_path):
    with Server(tmp_path, "--demo") as server, server.browser() as browser:
        first_page = browser.get("/").text
        assert "카드" in first_page
        assert "Scan the QR code" in browser.get("/", headers={"Accept-Language": "en"}).text

        assert "5-1" in sign_in(browser, "teacher", server.password_of("teacher")).text
        desk = browser.get("/admin/desk/1/").text
        assert "급식실에 붙일 포스터" in desk
        assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', first_page + desk)
        assert "/static/css/components.css" in assets
        assert {browser.get(asset).status_code for asset in assets} == {200}

        form = {"code": server.codes("Learner")[0], "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        assert browser.post("/", data=form).url.path == "/learner/"
    assert server.log.read_text() == ""


def test_a_plain_server_starts_empty_with_a_password_shown_until_it_is_used(tmp_path):
    with Server(tmp_path) as server, server.browser("en") as browser:
        assert browser.get("/health").status_code == 200
        assert "URLconf" not in browser.get("/no-such-page").text
        assert "Create your first classroom" in sign_in(browser, "admin", server.password_of("admin")).text
    secret = (tmp_path / "secret-key").read_text()
    assert len(secret) >= 50

    with Server(tmp_path) as server:
        assert "First sign-in" not in server.banner
    assert (tmp_path / "secret-key").read_text() == secret
    [backup] = (tmp_path / "backups").glob("start-*.sqlite3")
    with closing(sqlite3.connect(backup)) as copy:
        assert copy.execute("SELECT username FROM classroom_user").fetchall() == [("admin",)]


def test_a_server_answers_to_its_public_address_and_no_other(empty_home):
    with (
        Server(empty_home, PUBLIC_URL="http://tutor.school.test:8000") as server,
        server.browser() as browser,
    ):
        assert "http://tutor.school.test:8000/admin/" in server.banner
        assert browser.get("/", headers={"Host": "tutor.school.test:8000"}).status_code == 200
        assert browser.get("/", headers={"Host": "elsewhere.test"}).status_code == 400

        second = run_command(empty_home, "serve", "--port", str(server.port))
        assert second.returncode == 1
        assert "--port" in second.stderr


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"GENERATOR": "gpt"}, "GENERATOR"),
        ({"PUBLIC_URL": "192.168.0.10"}, "PUBLIC_URL"),
        ({"MODEL_TEMPERATURE": "warm"}, "MODEL_TEMPERATURE"),
        ({}, "migrate"),
    ],
)
def test_a_mistake_in_the_set_up_is_one_sentence(tmp_path, variables, cause):
    result = run_command(tmp_path, "export_mastery", "--classroom", "5-1", **variables)
    assert result.returncode == 1
    assert cause in result.stderr
    assert len(result.stderr.splitlines()) == 1


def wait_for(browser, path, text):
    for _ in range(240):
        if text in browser.get(path).text:
            return
        time.sleep(0.5)
    pytest.fail(f"{path} never showed {text!r}.")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_transformer_runs_in_a_child_that_dies_with_the_server(demo_home):
    with Server(demo_home, "--demo") as server, server.browser("en") as browser:
        process = Path(f"/proc/{server.process.pid}")
        sign_in(browser, "teacher", server.password_of("teacher"))
        token = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        train = "/admin/tracing/modelversion/train/"
        curriculum = re.search(r'<option value="(\d+)">starter', browser.get(train).text)[1]
        form = {"curriculum": curriculum, "kind": "transformer", "preset": "small", "seed": 0}
        page = browser.post(train, data=form | token).url.path
        wait_for(browser, page, "Use this version")
        browser.post(page.replace("change", "activate/1"), data=token)
        wait_for(browser, page, "Uses BKTransformer")

        [child] = [pid for task in process.glob("task/*/children") for pid in task.read_text().split()]
        assert "libtorch" in Path(f"/proc/{child}/maps").read_text()
        assert "libtorch" not in (process / "maps").read_text()
        server.process.kill()
        for _ in range(100):
            with suppress(FileNotFoundError, ProcessLookupError):
                if Path(f"/proc/{child}/maps").read_text():
                    time.sleep(0.2)
                    continue
            return
        pytest.fail("The child outlived the server.")
