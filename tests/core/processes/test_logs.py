"""Markers are made at run time, as a pupil's words are: text in the source code is allowed into the log."""

import json
import logging
import socket
import sqlite3
import traceback
import uuid
from contextlib import closing

import pytest
from django.db import IntegrityError, connection, transaction

from classroom.models import User
from core.processes.logs import JsonFormatter
from tests.model_server import ModelServer
from tests.server import Server, run_command

marker = f"zq{uuid.uuid4().hex}"  # Lower case, or it would count as a constant of the source.


@pytest.fixture
def logged(caplog):
    caplog.set_level(logging.DEBUG)
    caplog.handler.setFormatter(JsonFormatter())

    def entries():
        assert any(marker in logging.Formatter().format(record) for record in caplog.records)
        assert marker not in caplog.text
        return [json.loads(line) for line in caplog.text.splitlines()]

    return entries


def test_a_library_logs_only_its_own_words_and_numbers(logged):
    library = logging.getLogger("celery.app.trace")
    library.error(f"Got {marker}")
    library.error(ValueError(marker))
    unformattable = logging.makeLogRecord({"name": "x", "msg": "%d of %s", "args": (float("nan"), marker)})
    assert marker not in JsonFormatter().format(unformattable)
    library.error("Try %d of %s: %r, %.1f%%", 2, marker, {"prompt": marker}, 99.99, extra={"data": marker})
    library.error("Task %(name)s raised %(error)r", {"name": marker, "error": KeyError(marker)})
    logging.getLogger("core.jobs").error("Job %s: %s %s", "answer".upper(), OSError(28, marker), [marker])
    assert [entry["message"] for entry in logged()] == [
        "[withheld]",
        "[withheld]",
        "Try 2 of [withheld]: [withheld], 100.0%",
        "Task [withheld] raised KeyError",
        "Job ANSWER: OSError: No space left on device [withheld]",
    ]


def test_a_fault_keeps_its_traceback_and_loses_its_quotations(db, logged):
    User.objects.create_user(marker)
    try:
        try:
            with transaction.atomic():
                User.objects.create_user(marker)
        except IntegrityError as error:
            error.add_note(marker)
            raise ExceptionGroup("Several faults", [ValueError(marker)]) from error
    except ExceptionGroup:
        logging.getLogger("core.jobs").exception("Job failed")
        logging.getLogger("daphne.http_protocol").error(traceback.format_exc())

    code = (
        "SQLITE_CONSTRAINT_UNIQUE" if connection.vendor == "sqlite" else "23505: classroom_user_username_key"
    )
    for entry in logged()[-2:]:
        assert entry["error"] == "ExceptionGroup: Several faults"
        assert all(
            part in entry["traceback"] for part in ("Traceback", f"IntegrityError: {code}", "ValueError")
        )
        assert "in create_user" in entry["traceback"]


def test_a_real_server_logs_its_faults_without_text_tokens_or_keys(demo_home):
    with closing(sqlite3.connect(demo_home / "tutorgate.sqlite3", isolation_level=None)) as database:
        [token] = database.execute("SELECT token FROM classroom_card ORDER BY id DESC").fetchone()
        provider = {"GENERATOR": "openai", "OPENAI_MODEL": "m", "OPENAI_API_KEY": f"sk-{marker}"}
        with (
            closing(ModelServer()) as model,
            Server(demo_home, "--demo", **provider, OPENAI_BASE_URL=model.url, OPENAI_LOG="debug") as server,
            server.browser(follow_redirects=False) as browser,
        ):
            model.will_reply(f"Wrong key sk-{marker}", status=401)
            browser.get("/admin/login/")
            form = {"username": "admin", "password": server.password_of("admin")}
            browser.post("/admin/login/", data=form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
            browser.post("/admin/setup/model/", data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
            assert model.requests

            assert browser.get("/", headers={"Host": f"{marker}.test"}).status_code == 400
            with socket.create_connection(("127.0.0.1", server.port)) as raw:  # Daphne itself fails on this.
                upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13"
                key = "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA=="
                raw.sendall(
                    f"GET /{marker}/ HTTP/1.1\r\nHost: localhost\r\n{upgrade}\r\n{key}\r\n\r\n".encode()
                )
                raw.recv(100)

            # A database error that quotes a value, on a path that holds a card's token.
            database.execute("ALTER TABLE classroom_card RENAME TO gone")
            database.execute(f"CREATE VIEW classroom_card AS SELECT * FROM {marker}")
            assert browser.get(f"/join/{token}/", params={"q": marker}).status_code == 500

            refused = run_command(demo_home, "restore", "any.zip", "--replace")
            assert "Stop it first" in refused.stderr

    text = server.log.read_text()
    assert marker not in text
    assert token not in text
    entries = [json.loads(line) for line in text.splitlines()]
    assert {entry["logger"].partition(".")[0] for entry in entries} >= {"django", "openai", "daphne"}
    [fault] = [entry for entry in entries if entry.get("status") == 500]
    assert (fault["route"], fault["error"]) == ("/join/<slug:token>/", "OperationalError: SQLITE_ERROR")
    assert "Traceback" in text  # Other tests take its absence to mean that nothing went wrong.
