"""The real server, set up as it would be behind a TLS proxy."""

import json
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.server import Server, run_command
from tutorproject.server.body_limits import ANYONE, STAFF, UPLOAD

HOST = "tutor.school.test"
PROXIED = {"Host": HOST, "X-Forwarded-Proto": "https"}
UPLOAD_PATH = "/admin/tracing/importbatch/upload/"
CHECK_AND_SIGN_IN = """
from django.core.management import call_command
from django.test import Client
from classroom.integrations.actions import issue_key
from classroom.models import User

call_command("check", deploy=True, fail_level="WARNING")
teacher, browser = User.objects.create_user("teacher", is_staff=True), Client()
browser.force_login(teacher, backend="django.contrib.auth.backends.ModelBackend")
print(browser.session.session_key, issue_key("test", teacher, ["classrooms:write"])[1])
"""


def test_behind_https_the_checks_are_clean_and_bodies_are_bounded(empty_home):
    public = {"PUBLIC_URL": f"https://{HOST}"}
    result = run_command(empty_home, "shell", "--command", CHECK_AND_SIGN_IN, **public)
    assert "no issues (0 silenced)" in result.stdout, result.stderr
    session, key = result.stdout.split()[-2:]
    with Server(empty_home, **public) as server:
        check_https(server)
        check_bodies(server, {"Cookie": f"tutorgate_session={session}"}, {"Authorization": f"Bearer {key}"})
    assert "Traceback" not in server.log.read_text()


def ask(server, path, headers, method="GET", body=None):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        response.body = response.read()
        return response


def check_https(server):
    page = ask(server, "/", PROXIED)
    assert page.status == 200
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert "Secure" in page.headers["Set-Cookie"]
    assert ask(server, "/", {"Host": HOST}).status == 200
    for plain in ({}, {**PROXIED, "X-Forwarded-Proto": "http"}):
        assert ask(server, "/team/", plain).headers["Location"] == f"https://{HOST}/team/"
    assert ask(server, "/health", {}).status == 200


def check_bodies(server, teacher, key):
    def announce(path, size, caller):
        """Only the headers are sent, so a server that waited for the body would never answer."""
        return ask(server, path, {**PROXIED, **caller, "Content-Length": str(size)}, "POST")

    def send(path, body, caller):
        return ask(server, path, {**PROXIED, **caller}, "POST", body).status

    for stranger in ({}, {"Cookie": "tutorgate_session=made-up"}, {"Authorization": "Bearer made-up"}):
        assert announce(UPLOAD_PATH, ANYONE + 1, stranger).status == 413
    assert announce("/admin/setup/classroom/", STAFF + 1, teacher).status == 413
    assert announce(UPLOAD_PATH, UPLOAD + 1, teacher).status == 413
    assert json.loads(announce("/api/v1/jobs/", STAFF + 1, key).body)["error"]["code"] == "too_large"
    assert send("/", iter([b"x" * 1024] * 129), {}) == 413  # In chunks, with no length declared.
    assert send("/", b"x" * 2 * STAFF, {}) == 413

    # Django's own refusal, for want of a CSRF token, shows that these bodies reached it.
    assert send("/", b"x" * ANYONE, {}) == 403
    assert send(UPLOAD_PATH, b"x" * 2 * STAFF, teacher) == 403
    assert send(UPLOAD_PATH, iter([b"x" * 1024] * 129), teacher) == 403
    assert send("/api/v1/jobs/", b"x" * STAFF, key) == 405
    # Twisted, left to parse forms, would answer this itself with an empty 400.
    no_parts = {**PROXIED, **key, "Content-Type": "multipart/form-data; boundary=b"}
    assert ask(server, "/api/v1/jobs/", no_parts, "POST", b"--b--\r\n").status == 405


@pytest.mark.parametrize("origin", ["http://other.test", "http://testserver:81", "null"])
def test_a_post_from_another_origin_is_refused_even_with_the_token(client, db, origin):
    client.handler.enforce_csrf_checks = True
    form = {"csrfmiddlewaretoken": client.get("/").cookies["csrftoken"].value}
    assert client.post("/sign-out/", form, headers={"Origin": origin}).status_code == 403
    assert client.post("/sign-out/", form, headers={"Origin": "http://testserver"}).status_code == 302
