import json
import sys
import unicodedata
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from core.errors import Conflict
from core.jobs import run_due
from core.jobs.models import Job
from knowledge.library import actions
from knowledge.library.explanations import explain
from knowledge.library.models import Document, Status, SummarySource
from knowledge.library.reading import Unusable, isolation
from tests.knowledge.library.ingestion.files import PICTURE, PROSE, pdf, words


def statuses(library):
    return list(library.documents.order_by("pk").values_list("status", flat=True))


def run(*arguments):
    output = StringIO()
    call_command(*arguments, "--library", "Notices", "--json", stdout=output, stderr=StringIO())
    return json.loads(output.getvalue())


def test_a_duplicate_names_its_twin_and_takes_over_when_that_goes(add):
    original, copy = add("a.txt", PROSE), add("b.txt", f"{PROSE}\r\n".encode("cp949"))
    assert (copy.status, copy.chunks.count()) == (Status.DUPLICATE, 0)
    assert "a.txt" in explain(copy)
    actions.delete_document(original, with_duplicates=False)
    run_due()
    assert copy.chunks.get().text == PROSE


def test_the_old_version_is_searched_until_a_readable_one_replaces_it(add, library):
    old = add("a.txt", PROSE)
    scan = actions.replace_document(old, "a.pdf", pdf(PICTURE))
    run_due()
    assert statuses(library) == ["ready", "scan"]
    actions.replace_document(scan, "a.txt", "박물관으로 갑니다.".encode())
    assert statuses(library) == ["ready", "scan", "waiting"]
    run_due()
    assert statuses(library) == ["replaced", "replaced", "ready"]
    assert old.chunks.get().text == old.file.read().decode() == PROSE
    with pytest.raises(Conflict):
        actions.replace_document(old, "a.txt", b"again")


def test_reindexing_keeps_the_teachers_summary_and_unchanged_chunks(add, library):
    document = add("a.txt", PROSE)
    chunk, revision = document.chunks.get(), document.library.revision
    actions.set_summary(document, "소풍 안내", SummarySource.TEACHER)
    actions.set_summary(document, "모델의 요약", SummarySource.MODEL)
    actions.reindex(document)
    run_due()
    document.refresh_from_db()
    assert (document.summary, document.chunks.get()) == ("소풍 안내", chunk)
    assert document.library.revision > revision


def test_clearing_a_summary_brings_a_fresh_one(add):
    document = add("a.txt", PROSE)
    extract = document.summary
    actions.set_summary(document, " ", SummarySource.TEACHER)
    run_due()
    document.refresh_from_db()
    assert document.summary == extract != ""


def test_a_document_deleted_while_it_waits_fails_no_job_and_leaves_no_file(
    library, django_capture_on_commit_callbacks
):
    document = actions.add_document(library, "a.txt", PROSE.encode())
    with django_capture_on_commit_callbacks(execute=True):
        actions.delete_document(document)
    run_due()
    assert Job.objects.get(name="library.read").status == Job.Status.DONE
    assert not document.file.storage.exists(document.file.name)


@pytest.mark.parametrize("fault", ["import os; os._exit(9)", "import time; time.sleep(60)"])
def test_a_reader_that_crashes_or_hangs_costs_one_file(monkeypatch, fault):
    reader = isolation.IsolatedReader()
    with monkeypatch.context() as patch:
        patch.setattr(isolation, "TIME_LIMIT_SECONDS", 0.2)
        patch.setattr(reader, "command", [sys.executable, "-c", fault])
        with pytest.raises(Unusable):
            reader.read("a.txt", b"first")
    assert reader.read("b.txt", b"second").blocks[0].text == "second"
    reader.close()


@pytest.fixture
def folder(tmp_path, db):
    (tmp_path / "6월").mkdir()
    for name, data in {
        unicodedata.normalize("NFD", "안내.TXT"): PROSE.encode(),
        "안내 (1).txt": PROSE.encode(),
        "6월/안내.TXT": "수영장에 갑니다.".encode(),
        "partly.pdf": pdf(words(50, 700, f"{PROSE} 모자도요."), PICTURE, PICTURE),
        "scan.pdf": pdf(PICTURE),
        "slides.pptx": b"slides",
        ".DS_Store": b"\0",
        "~$안내.docx": b"\0",
    }.items():
        (tmp_path / name).write_bytes(data)
    return tmp_path


def test_a_folder_is_imported_past_its_bad_files(folder):
    result = run("import_documents", folder)
    reasons = {failure["file"]: failure["reason"] for failure in result["failed"]}
    assert (result["imported"], len(reasons)) == (3, 3)
    assert "scan" in reasons["scan.pdf"]
    assert "unsupported" in reasons["slides.pptx"]
    assert "안내.TXT" in reasons["안내 (1).txt"]
    (health,) = run("library_health")["libraries"]
    assert health["statuses"] == {"ready": 3, "scan": 1, "unsupported": 1, "duplicate": 1}
    notes = {document["file"]: document["note"] for document in health["documents"]}
    assert "2–3" in notes["partly.pdf"]
    assert "same name" in notes["안내.TXT"]


def test_importing_again_adds_nothing_and_an_edited_file_replaces_its_old_self(folder):
    first, count = run("import_documents", folder), Document.objects.count()
    assert run("import_documents", folder) == {"imported": 0, "unchanged": 3, "failed": first["failed"]}
    assert Document.objects.count() == count
    (folder / "6월/안내.TXT").write_text("수영장은 쉽니다.", "utf-8")
    assert run("import_documents", folder)["imported"] == 1
    assert Document.objects.get(status=Status.REPLACED).chunks.get().text == "수영장에 갑니다."


@pytest.mark.parametrize(("name", "message"), [("scan.pdf", "No document"), ("missing", "no file or folder")])
def test_an_import_with_nothing_usable_is_refused(folder, name, message):
    with pytest.raises(CommandError, match=message):
        run("import_documents", folder / name)
