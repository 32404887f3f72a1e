"""Deleting and replacing documents that lessons answer from."""

import pytest

from classroom.models import Course
from core.jobs import run_due
from knowledge.library import jobs
from knowledge.library.actions import replace_document
from knowledge.library.models import Document
from knowledge.library.reading import read
from knowledge.library.versions import searched_for
from tests.knowledge.library.ingestion.files import PROSE

LIBRARIES, DOCUMENTS = "/admin/library/library", "/admin/library/document"
WARNING, TITLE = "These lessons answer from it", "주장과 근거"
NOTICE = f"“{TITLE}” cannot answer"


@pytest.fixture(autouse=True)
def _read_in_this_process(monkeypatch):
    monkeypatch.setattr(jobs.reader, "read", read)


def replaced(document):
    newer = replace_document(document, "b.txt", b"New text.")
    run_due()
    return newer


@pytest.mark.parametrize("is_selection", [False, True])
@pytest.mark.parametrize("pages", [LIBRARIES, DOCUMENTS])
def test_she_is_warned_before_deleting_and_reminded_after(
    client_for, teacher, add, library, own_run, pages, is_selection
):
    client, first = client_for(teacher), add("a.txt", PROSE)
    own_run(documents=[first])
    newer = replaced(first)
    assert NOTICE not in client.get("/admin/").text
    pk = library.pk if pages == LIBRARIES else newer.pk
    url = f"{pages}/" if is_selection else f"{pages}/{pk}/delete/"
    selection = {"action": "delete_selected", "_selected_action": [pk]}

    page = (client.post(url, selection) if is_selection else client.get(url)).text
    assert TITLE in page.partition(WARNING)[2]
    client.post(url, {**selection, "post": "yes"})
    assert not Document.objects.exists()
    assert NOTICE in client.get("/admin/").text


def test_she_is_told_before_replacing_and_anothers_lesson_is_only_counted(
    client_for, teacher, outsider, add, library, own_lesson
):
    client, document, unused = client_for(teacher), add("a.txt", PROSE), add("c.txt", "Other text.")
    own_lesson(documents=[document])
    course = Course.objects.create(title_ko="남의 과정", owner=outsider)
    course.lessons.create(number=1, title_ko="남의 차시").documents.add(document)
    add("a.txt", "The same name.")

    for url in (f"{DOCUMENTS}/{document.pk}/change/", f"{LIBRARIES}/{library.pk}/health/"):
        page = client.get(url).text
        assert TITLE in page
        assert "1 lesson of another teacher" in page
        assert "남의" not in page
    assert WARNING not in client.get(f"{DOCUMENTS}/{unused.pk}/change/").text


def test_deleting_the_old_version_leaves_a_lesson_with_the_new(client_for, teacher, add, own_lesson):
    client, first = client_for(teacher), add("a.txt", PROSE)
    lesson, newer = own_lesson(documents=[first]), replaced(first)
    assert WARNING not in client.get(f"{DOCUMENTS}/{first.pk}/delete/").text
    client.post(f"{DOCUMENTS}/{first.pk}/delete/", {"post": "yes"})
    assert list(lesson.documents.all()) == [newer]


@pytest.mark.parametrize("duplicates", ["keep", "delete"])
def test_a_lesson_goes_on_with_a_duplicate_that_is_kept(client_for, teacher, add, own_lesson, duplicates):
    original, copy = add("a.txt", PROSE), add("copy.txt", PROSE)
    assert searched_for([copy]) == [original]
    lesson = own_lesson(documents=[original])
    client_for(teacher).post(f"{DOCUMENTS}/{original.pk}/delete/", {"post": "yes", "duplicates": duplicates})
    run_due()
    assert searched_for(lesson.documents.all()) == ([copy] if duplicates == "keep" else [])


def test_the_home_page_names_her_lessons_with_unreadable_documents(
    client_for, teacher, outsider, add, own_lesson
):
    empty = add("empty.txt", "")
    own_lesson(documents=[empty])
    own_lesson(documents=[empty, add("a.txt", PROSE)], title_ko="반쪽")
    page = client_for(teacher).get("/admin/").text
    assert NOTICE in page
    assert "“반쪽” answers without some of its documents" in page
    assert TITLE not in client_for(outsider).get("/admin/").text
