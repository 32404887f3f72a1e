import hashlib
import io
import json
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from classroom.models import School
from classroom.safety.actions.redaction import redact
from core.database.snapshot import snapshot
from core.errors import Forbidden
from core.jobs import run_due
from core.jobs.models import Job
from research.consent.actions.decisions import choose_team_rule, record_consent
from research.export import actions
from research.export import archive as building
from research.export.actions import request_export


@pytest.fixture
def page(study):
    return f"/admin/research/{study.pk}/export/"


pytestmark = pytest.mark.usefixtures("_few_tables")


def test_a_researcher_requests_an_export_and_her_download_is_logged(
    room, study, researcher, client_for, page
):
    client = client_for(researcher)
    client.post(f"{page}start/")
    client.post(f"{page}start/")
    assert b"<progress" in client.get(page).content
    assert Job.objects.filter(lane="heavy", name=actions.EXPORT_JOB).count() == 1
    run_due()
    archive = study.archives.get()

    response = client.post(f"{page}{archive.pk}/download/")

    assert hashlib.sha256(response.getvalue()).hexdigest() == archive.sha256
    assert b"Downloaded by researcher" in client.get(page).content


def test_the_classrooms_own_teacher_cannot_export(room, study, researcher, teacher, client_for, page):
    archive, client = request_export(study, by=researcher), client_for(teacher)
    run_due()

    assert client.get(page).status_code == 404
    assert client.post(f"{page}start/").status_code == 404
    assert client.post(f"{page}{archive.pk}/download/").status_code == 404
    with pytest.raises(Forbidden):
        request_export(study, by=teacher)


@pytest.mark.parametrize("change", ["withdrawal", "redaction", "rule"])
def test_an_outdated_archive_is_deleted_instead_of_downloaded(
    room, study, researcher, client_for, page, change, django_capture_on_commit_callbacks
):
    prompt = room.submit(room.willing, "A poster")
    archive = request_export(study, by=researcher)
    run_due()
    assert archive.path.exists()
    {
        "withdrawal": lambda: record_consent(room.learner, "withdrawn", by=None),
        "redaction": lambda: redact(prompt, by=researcher),
        "rule": lambda: choose_team_rule(study, "leave_out", by=None),
    }[change]()

    with django_capture_on_commit_callbacks(execute=True):
        response = client_for(researcher).post(f"{page}{archive.pk}/download/")

    assert response.status_code == 409
    assert not archive.path.exists()
    assert not archive.downloads.exists()


def test_a_withdrawal_during_the_build_starts_it_again(room, study, researcher, monkeypatch):
    def build_then_withdraw(*arguments):
        built = building.build_archive(*arguments)
        record_consent(room.learner, "withdrawn", by=None)
        return built

    monkeypatch.setattr(actions, "build_archive", build_then_withdraw)
    archive = request_export(study, by=researcher)
    run_due()

    archive.refresh_from_db()
    assert archive.status == "ready"
    assert len(archive.learners) == 1
    assert room.learner.pk not in archive.learners


def test_a_failed_export_says_why_and_can_be_asked_for_again(study, researcher, monkeypatch):
    monkeypatch.setattr(building.csv, "write_table", Mock(side_effect=OSError(28, "No space left on device")))
    archive = request_export(study, by=researcher)
    run_due()

    archive.refresh_from_db()
    assert archive.status == "failed"
    assert "cannot be written: No space left" in archive.problem
    assert not archive.folder.exists()
    assert request_export(study, by=researcher) != archive


def test_the_command_writes_the_file_and_leaves_a_record(room, study, tmp_path):
    out, path = io.StringIO(), tmp_path / "연구 자료.zip"

    call_command("export_study", str(path), study=study.name, json=True, stdout=out)

    printed = json.loads(out.getvalue())
    assert printed["tables"]["learners"] == 2
    assert printed["sha256"] == hashlib.sha256(path.read_bytes()).hexdigest() == study.archives.get().sha256
    with pytest.raises(CommandError, match="cannot be written: No such file or directory"):
        call_command("export_study", str(tmp_path / "no" / "x.zip"), study=study.name)


def test_a_snapshot_neither_holds_up_a_writer_nor_sees_it(committing_db):
    def write():
        School.objects.create(name="Meanwhile")
        connection.close()

    with snapshot(), ThreadPoolExecutor() as pool:
        assert not School.objects.exists()
        pool.submit(write).result()
        assert not School.objects.exists()

    assert School.objects.exists()
    assert School.objects.create(name="Afterwards")
