import io
import json
import socket
import threading
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder

from agents.calls.connection.actions import try_connection
from agents.models import ModelCall
from classroom.models import Study
from core.jobs import Lane, roster
from research.protocol.actions import draft_lessons, draft_model, freeze
from tests.langfuse_server import KEYS, LangfuseServer
from tests.model_server import Scripted
from tests.server import run_command
from tutorproject.doctor import report, services, storage


@pytest.fixture
def home(db, settings, tmp_path, monkeypatch):
    settings.TUTORGATE_HOME = tmp_path
    monkeypatch.setattr(storage.shutil, "disk_usage", lambda _path: SimpleNamespace(free=10**11))
    return tmp_path


@pytest.fixture
def closed_port():
    """Ours for the length of the test, with nothing listening."""
    with closing(socket.socket()) as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def doctor(*arguments):
    output, failed = io.StringIO(), True
    with suppress(CommandError):
        call_command("doctor", "--json", *arguments, stdout=output)
        failed = False
    printed = json.loads(output.getvalue())
    assert printed["ok"] != failed
    return printed["checks"]


def statuses(checks):
    return {name: check["status"] for name, check in checks.items()}


def test_a_restored_copy_says_why_its_mail_is_off(home, settings):
    settings.HELD_BACK = ["EMAIL_URL"]
    checks = doctor()
    assert (checks["mail"]["status"], checks["langfuse"]["status"]) == ("warning", "off")
    assert "restored-copy" in checks["mail"]["fix"]


def test_a_plain_installation_passes_and_contacts_nothing(home, monkeypatch):
    connection.ensure_connection()
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("A connection was made."))
    assert statuses(doctor()) == {
        **dict.fromkeys(["database", "migrations", "disk"], "ok"),
        **dict.fromkeys(["workers", "model"], "warning"),
        **dict.fromkeys(["redis", "reading_models", "graph", "langfuse", "mail"], "off"),
    }
    entry = roster.Entry()
    entry.report(Lane.values)
    assert doctor()["workers"]["status"] == "ok"
    entry.remove()


def test_each_fault_is_told_with_its_fix_and_teachers_see_no_settings(
    home, settings, closed_port, monkeypatch, client_for, teacher, administrator
):
    address = f"127.0.0.1:{closed_port}"
    teachers, administrators = client_for(teacher), client_for(administrator)
    settings.GENERATOR, settings.NEO4J_URI = "openai", f"bolt://{address}"
    settings.PROVIDERS = {"openai": {"model": "m", "api_key": "sk-secret", "base_url": f"http://{address}"}}
    settings.LANGFUSE = {"base_url": f"http://{address}", **KEYS}
    settings.REDIS_URL = f"redis://:redis-pass@{address}"
    monkeypatch.setattr(storage.shutil, "disk_usage", lambda _path: SimpleNamespace(free=10**6))
    fixes = {
        "workers": "tutorgate worker --queues answers,model,tracing",
        "redis": "REDIS_URL",
        "model": "OPENAI_BASE_URL",
        "graph": "NEO4J_URI",
        "langfuse": "LANGFUSE_BASE_URL",
        "disk": "Free some space",
    }

    checks = doctor()

    for name, fix in fixes.items():
        assert (checks[name]["status"], fix in checks[name]["fix"]) == ("failed", True), name
    assert "확인" in doctor("--language", "ko")["graph"]["fix"]
    whole, plain = (client.get("/admin/doctor/").text for client in (administrators, teachers))
    assert all(text in whole and text not in plain for text in [*fixes.values(), str(home)])
    assert "pupils will get no answers" in plain
    assert not any(
        secret in whole + json.dumps(checks) for secret in ("sk-secret", "redis-pass", KEYS["secret_key"])
    )


@pytest.mark.parametrize(
    ("provider", "status", "listed", "expected", "fix"),
    [
        ("openai", 200, "loopback", "ok", ""),
        ("anthropic", 200, "loopback-20260101", "ok", ""),
        ("openai", 200, "loopback2", "warning", "Test the model"),
        ("openai", 404, "", "warning", "Test the model"),
        ("anthropic", 401, "", "failed", "ANTHROPIC_API_KEY"),
        ("openai", 402, "", "failed", "credit"),
    ],
)
def test_the_model_is_checked_without_a_call(home, model, settings, provider, status, listed, expected, fix):
    settings.GENERATOR = provider
    model.models = [listed] if status == 200 else Scripted(status=status)
    found = doctor()["model"]
    assert (found["status"], fix in found["fix"]) == (expected, True)
    assert (model.keys, model.requests) == (["Bearer test" if provider == "openai" else "test"], [])


@pytest.mark.parametrize(
    ("fault", "expected"),
    [(None, "ok"), ("no key", "failed"), ("retired", "warning"), ("call", "warning")],
)
def test_a_studys_own_model_is_checked_too(home, model, settings, lesson, fault, expected):
    study = Study.objects.create(name="Spring")
    draft_model(study, provider="anthropic", model_id="pinned-20260101")
    draft_lessons(study, [lesson])
    freeze(study, by=None)
    model.models = ["loopback", "other" if fault == "retired" else "pinned-20260101"]
    if fault == "no key":
        settings.PROVIDERS["anthropic"] = {"model": "", "api_key": "", "base_url": ""}
    if fault == "call":
        ModelCall.objects.create(
            provider="anthropic", requested_model="pinned-20260101", outcome="rejected", messages=[]
        )

    found = doctor()["model"]

    assert (found["status"], "Spring" in found["detail"]) == (expected, bool(fault))


def test_the_latest_real_call_and_a_working_langfuse_are_reported(home, model, settings):
    with closing(LangfuseServer()) as langfuse:
        settings.LANGFUSE = {"base_url": langfuse.url, **KEYS}
        model.will_reply("No credit", status=402)
        try_connection()
        checks = doctor()
        assert (checks["langfuse"]["status"], checks["model"]["status"]) == ("ok", "failed")
        assert "credit" in checks["model"]["fix"]

        settings.LANGFUSE["secret_key"] = "wrong"
        try_connection()
        checks = doctor()
        assert (checks["langfuse"]["status"], checks["model"]["status"]) == ("failed", "ok")
        assert "LANGFUSE_SECRET_KEY" in checks["langfuse"]["fix"]


def test_a_service_that_hangs_holds_up_nothing(home, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(services, "graph", released.wait)
    monkeypatch.setattr(report, "DEADLINE_SECONDS", 0.2)
    checks = doctor()
    released.set()
    assert (checks["graph"]["summary"], checks["database"]["status"]) == (
        "There was no answer in time.",
        "ok",
    )


@pytest.mark.parametrize("fault", ["damaged", "down"])
def test_it_runs_without_a_database(tmp_path, closed_port, fault):
    (tmp_path / "tutorgate.sqlite3").write_bytes(b"not a database" * 100)
    url = f"postgres://tutor:redis-pass@127.0.0.1:{closed_port}/tutor" if fault == "down" else ""
    result = run_command(tmp_path, "doctor", "--json", DATABASE_URL=url)
    checks = json.loads(result.stdout)["checks"]
    assert (result.returncode, result.stderr) == (1, "CommandError: Not working: database.\n")
    assert ("DATABASE_URL" if url else "restore") in checks["database"]["fix"]
    assert checks["migrations"]["status"] == "skipped"
    assert "redis-pass" not in result.stdout


def test_a_folder_with_no_school_is_not_taken_for_an_old_one(tmp_path):
    result = run_command(tmp_path, "doctor", "--json", DATABASE_URL="")
    finding = json.loads(result.stdout)["checks"]["migrations"]
    assert (finding["status"], finding["summary"]) == ("failed", "The database is empty.")
    assert "TUTORGATE_HOME" in finding["fix"]


def test_alive_stays_up_while_ready_names_the_cause(home, client, settings, closed_port):
    def causes():
        assert client.get("/health/alive").status_code == 200
        response = client.get("/health/ready")
        assert response.status_code == (503 if "causes" in response.json() else 200)
        return list(response.json().get("causes", []))

    def lose_the_database(*_):
        raise OperationalError

    assert causes() == []
    with connection.execute_wrapper(lose_the_database):
        assert causes() == ["database"]
    MigrationRecorder(connection).record_unapplied("core", "0002_webhooks")
    assert "migrate" in doctor()["migrations"]["fix"]
    settings.REDIS_URL = f"redis://127.0.0.1:{closed_port}"
    assert causes() == ["migrations", "redis"]
    assert client.get("/health").json() == {"status": "ok"}
