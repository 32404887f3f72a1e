"""A changed file under a name that the library has, and what goes with a deleted one."""

import json
import unicodedata
from io import StringIO

import pytest
from django.core.management import call_command

from core.errors import Conflict
from core.jobs import run_due
from knowledge.library import actions, jobs, reading
from knowledge.library.health import health_of
from knowledge.library.models import Chunk, Document, SameName, Status
from tests.knowledge.library.ingestion.files import PICTURE, pdf

OLD, NEW, NEWEST = (f"참가비는 {fee}원입니다." for fee in ("30,000", "35,000", "40,000"))
DOCUMENTS = "/admin/library/document"


@pytest.fixture(autouse=True)
def _read_in_this_process(monkeypatch):
    monkeypatch.setattr(jobs.reader, "read", reading.read)


@pytest.fixture
def desk(client_for, teacher):
    return client_for(teacher)


def searched():
    run_due()
    return list(Chunk.objects.filter(document__status=Status.READY).values_list("text", flat=True))


def replace(document, text):
    newer = actions.replace_document(document, document.name, text.encode())
    run_due()
    newer.refresh_from_db()
    return newer


def page_of(library):
    return f"/admin/library/library/{library.pk}/health/"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("안내.txt", "안내.txt"),
        ("Trip.txt", "TRIP.TXT"),
        ("안내.txt", unicodedata.normalize("NFD", "안내.txt")),
        ("안내 1.txt", "안내 １.txt"),
        ("안내.txt", "안내 (1).txt"),
        ("안내(2).txt", "안내.txt"),
    ],
)
def test_pupils_get_the_old_fee_alone_until_she_replaces_it(add, library, desk, first, second):
    old, new = add(first, OLD), add(second, NEW)
    actions.reindex_library(library)
    assert searched() == [OLD]
    assert "which version pupils get" in desk.get("/admin/").text
    page = desk.get(page_of(library)).text
    assert all(part in page for part in (OLD, NEW, f'name="replaces" value="{old.pk}"', "Keep both"))

    desk.post(f"{DOCUMENTS}/{new.pk}/decide/", {"replaces": old.pk})
    assert searched() == [NEW]
    assert "which version pupils get" not in desk.get("/admin/").text
    assert "nothing left to decide" in desk.post(f"{DOCUMENTS}/{new.pk}/decide/", follow=True).text


def test_numbered_files_are_a_series_unless_the_plain_name_has_been_there(add):
    add("단원 (1).txt", "분수를 배웁니다.")
    assert add("단원 (2).txt", "소수를 배웁니다.").status == Status.READY
    old, new = add("안내.txt", OLD), add("안내 (1).txt", NEW)
    actions.decide(new, replaces=old)
    assert add("안내 (2).txt", NEWEST).status == Status.HELD


def test_two_that_she_keeps_are_not_asked_about_again(add, library, desk):
    first, second = add("안내.txt", OLD), add("안내.txt", NEW)
    desk.post(f"{DOCUMENTS}/{second.pk}/decide/")
    assert searched() == [OLD, NEW]
    replace(first, NEWEST)
    assert searched() == [NEW, NEWEST]
    assert health_of(library).undecided == []


def test_two_versions_in_one_upload_are_not_both_searched(library):
    for text in (OLD, NEW):
        actions.add_document(library, "안내.txt", text.encode())
    assert searched() == [OLD]


def test_a_changed_file_with_a_duplicates_name_is_weighed_against_its_twin(add, library):
    original, _copy, changed = add("a.txt", OLD), add("b.txt", OLD), add("b.txt", NEW)
    assert searched() == [OLD]
    actions.decide(changed, replaces=original)
    assert searched() == [NEW]


def test_deleting_the_old_file_chooses_the_new_one(add):
    old, _new = add("안내.txt", OLD), add("안내.txt", NEW)
    actions.delete_document(old)
    assert searched() == [NEW]


def test_a_library_that_already_searches_two_versions_asks_about_them(add, library, desk):
    old, draft = add("안내.txt", OLD), add("초안.txt", NEW)
    new = replace(draft, NEWEST)
    # As the migration leaves documents that were stored before the question was asked.
    Document.objects.update(name="안내.txt", same_name=Document._meta.get_field("same_name").default)
    assert searched() == [OLD, NEWEST]
    assert "which version pupils get" in desk.get("/admin/").text
    assert "Pupils are answered from both." in desk.get(page_of(library)).text
    actions.decide(new, replaces=old)
    assert searched() == [NEWEST]
    actions.delete_document(new)
    assert not Document.objects.exists()


def test_a_copy_does_not_bring_back_the_text_that_was_replaced(add, library, desk):
    old, copy = add("a.txt", OLD), add("b.txt", OLD)
    replace(old, NEW)
    actions.reindex_library(library)
    assert searched() == [NEW]
    assert "a copy of an earlier version of “a.txt”" in desk.get(page_of(library)).text
    actions.decide(copy, replaces=None)
    assert searched() == [OLD, NEW]


def test_a_copy_follows_a_replacement_with_the_same_text(add):
    old, copy = add("a.txt", OLD), add("b.txt", OLD)
    new = replace(old, f"{OLD}\n")
    copy.refresh_from_db()
    assert (copy.status, copy.twin) == (Status.DUPLICATE, new)


def test_deleting_takes_every_earlier_version_and_its_file(add, desk, django_capture_on_commit_callbacks):
    first, copy = add("a.txt", OLD), add("copy.txt", OLD)
    scan = actions.replace_document(first, "a.pdf", pdf(PICTURE))
    second = replace(first, NEW)
    third = replace(second, NEWEST)
    assert "These earlier versions are deleted too" in desk.get(f"{DOCUMENTS}/{third.pk}/delete/").text
    with django_capture_on_commit_callbacks(execute=True):
        desk.post(f"{DOCUMENTS}/{third.pk}/delete/", {"post": "yes"})
    assert not Document.objects.exists()
    assert not any(each.has_file for each in (first, copy, scan, second, third))


def test_deleting_a_failed_replacement_spares_what_it_was_to_replace(add):
    current = replace(add("a.txt", OLD), NEW)
    scan = actions.replace_document(current, "a.pdf", pdf(PICTURE))
    run_due()
    actions.replace_document(scan, "a.txt", NEWEST.encode())
    actions.delete_document(scan)
    assert Document.objects.count() == 3
    assert searched() == [NEWEST]


@pytest.mark.parametrize(("choice", "left"), [("delete", []), ("keep", [OLD])])
@pytest.mark.parametrize("from_the_list", [False, True])
def test_deleting_asks_about_duplicates(add, desk, choice, left, from_the_list):
    original, _copy = add("a.txt", OLD), add("<b>.txt", OLD)
    url = f"{DOCUMENTS}/" if from_the_list else f"{DOCUMENTS}/{original.pk}/delete/"
    chosen = {"action": "delete_selected", "_selected_action": [original.pk]}
    page = (desk.post(url, chosen) if from_the_list else desk.get(url)).text
    assert "<li>&lt;b&gt;.txt</li>" in page
    assert f'name="duplicates" value="{choice}"' in page
    assert desk.post(url, {**chosen, "post": "yes"}).status_code == Conflict.status
    assert Document.objects.count() == 2
    desk.post(url, {**chosen, "post": "yes", "duplicates": choice})
    assert (searched(), Document.objects.count()) == (left, len(left))


def test_a_selection_may_hold_a_document_its_versions_and_its_duplicates(add, desk):
    replace(add("a.txt", OLD), NEW)
    add("b.txt", NEW)
    everything = list(Document.objects.values_list("pk", flat=True))
    desk.post(f"{DOCUMENTS}/", {"action": "delete_selected", "_selected_action": everything, "post": "yes"})
    assert not Document.objects.exists()


@pytest.fixture
def import_files(tmp_path, db):
    def write_and_import(folder, files, *options):
        for name, text in files.items():
            (tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / folder / name).write_text(text, "utf-8")
        output = StringIO()
        arguments = [tmp_path / folder, "--library", "Notices", "--json", *options]
        call_command("import_documents", *arguments, stdout=output, stderr=StringIO())
        return json.loads(output.getvalue())

    return write_and_import


@pytest.mark.parametrize(("choice", "left"), [(SameName.REPLACE, [NEW]), (SameName.KEEP, [OLD, NEW])])
def test_an_import_holds_a_changed_file_from_another_folder_until_told(import_files, choice, left):
    import_files("desktop", {"안내.txt": OLD})
    [failure] = import_files("downloads", {"안내.txt": NEW})["failed"]
    assert "--same-name replace" in failure["reason"]
    assert searched() == [OLD]
    assert import_files("downloads", {}, "--same-name", choice.value)["imported"] == 1
    assert import_files("desktop", {}) == {"imported": 0, "unchanged": 1, "failed": []}
    assert searched() == left


def test_subfolders_of_one_import_never_replace_each_other(import_files):
    for _again in range(2):
        import_files("year", {"6월/안내.txt": OLD, "7월/안내.txt": NEW}, "--same-name", "replace")
        assert searched() == [OLD, NEW]


def test_importing_again_keeps_a_replacement_made_on_the_page_until_the_file_is_edited(import_files):
    import_files("desktop", {"안내.txt": OLD})
    replace(Document.objects.get(), NEW)
    import_files("desktop", {})
    assert searched() == [NEW]
    import_files("desktop", {"안내.txt": NEWEST})
    assert searched() == [NEWEST]
