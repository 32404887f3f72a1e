import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from classroom.people.actions.classrooms import create_classroom
from core.errors import Refusal
from core.jobs import run_due
from knowledge.library.models import Document, Library, SummarySource
from knowledge.library.selectors import find_library
from tests.knowledge.library.ingestion.files import PICTURE, PROSE, pdf

LIBRARIES, DOCUMENTS = "/admin/library/library", "/admin/library/document"


def test_a_teacher_makes_a_library_uploads_and_sees_what_became_of_each_file(client_for, teacher, classroom):
    client = client_for(teacher)
    health = client.post(f"{LIBRARIES}/add/", {"name": "Money", "classrooms": [classroom.pk]}).url
    library = classroom.libraries.get(owner=teacher)
    files = [SimpleUploadedFile("<b>.txt", PROSE.encode()), SimpleUploadedFile("scan.pdf", pdf(PICTURE))]
    assert "0 of 2" in client.post(f"{LIBRARIES}/{library.pk}/upload/", {"files": files}, follow=True).text
    run_due()
    page = client.get(health).text
    assert "This is a scan" in page
    assert "&lt;b&gt;.txt" in page
    assert "data-busy" not in page
    assert "1 document in “Money” cannot be used." in client.get("/admin/").text


def test_saving_keeps_classrooms_that_are_not_hers_and_cannot_add_any(
    client_for, teacher, school, outsider, library
):
    other = create_classroom("6-1", school=school, teachers=[outsider])
    url = f"{LIBRARIES}/{library.pk}/change/"
    client_for(teacher).post(url, {"name": "Notices", "classrooms": [other.pk]})
    assert not library.classrooms.exists()
    library.classrooms.add(other)
    client_for(teacher).post(url, {"name": "Letters"})
    assert other.libraries.get().name == "Letters"


def test_she_reads_chunks_corrects_the_summary_replaces_and_deletes(client_for, teacher, add, library):
    client, document = client_for(teacher), add("a.txt", PROSE)
    url = f"{DOCUMENTS}/{document.pk}"
    assert f'<p class="chunk">{PROSE}</p>' in client.get(f"{url}/change/").text
    assert client.get(f"{url}/download/").getvalue() == PROSE.encode()
    client.post(f"{url}/change/", {"summary": document.summary})
    assert Document.objects.get().summary_source == SummarySource.EXTRACT
    client.post(f"{url}/change/", {"summary": "소풍 안내"})
    client.post(f"{url}/reindex/")
    client.post(f"{url}/replace/", {"files": SimpleUploadedFile("b.txt", b"New text.")})
    run_due()
    assert Document.objects.filter(status="replaced").get().summary == "소풍 안내"
    client.post(f"{url}/delete/", {"post": "yes"})
    assert Document.objects.get().name == "b.txt"
    client.post(f"{LIBRARIES}/{library.pk}/delete/", {"post": "yes"})
    assert not Library.objects.exists()


@pytest.mark.parametrize("shares_a_classroom", [False, True])
def test_a_colleague_may_only_read_and_anyone_else_sees_nothing(
    client_for, outsider, classroom, library, add, shares_a_classroom
):
    document = add("secret.txt", PROSE)
    library.classrooms.add(classroom)
    if shares_a_classroom:
        classroom.teachers.add(outsider)
    client, shelf, file = client_for(outsider), f"{LIBRARIES}/{library.pk}", f"{DOCUMENTS}/{document.pk}"
    for url in [
        f"{shelf}/health/",
        f"{shelf}/holdings/",
        f"{shelf}/change/",
        f"{file}/change/",
        f"{file}/download/",
    ]:
        assert (client.get(url).status_code == 200) == shares_a_classroom
    for url in [f"{LIBRARIES}/", f"{DOCUMENTS}/"]:
        assert ("Notices" in client.get(url).text) == shares_a_classroom
    library.refresh_from_db()
    posted = {"name": "Mine", "summary": "Mine", "post": "yes", "_selected_action": [document.pk]}
    for row, verbs in {shelf: "upload reindex change delete", file: "replace reindex change delete"}.items():
        for verb in verbs.split():
            client.post(f"{row}/{verb}/", {**posted, "files": SimpleUploadedFile("b.txt", b"Mine.")})
    for action in ["delete_selected", "reindex_selected"]:
        client.post(f"{DOCUMENTS}/", {**posted, "action": action})
    assert Library.objects.get().revision == library.revision


def test_a_stored_file_needs_a_teachers_sign_in(client_for, team, add):
    document = add("a.txt", PROSE)
    client = client_for(team)
    assert "/login/" in client.get(f"{DOCUMENTS}/{document.pk}/download/").url
    assert client.get(document.file.url).status_code == 404


def test_two_teachers_may_share_a_name_which_commands_then_ask_them_to_qualify(client_for, teacher, outsider):
    for user in [teacher, outsider]:
        assert client_for(user).post(f"{LIBRARIES}/add/", {"name": "Notices"}).status_code == 302
    assert "already has a library" in client_for(teacher).post(f"{LIBRARIES}/add/", {"name": "Notices"}).text

    assert find_library("outsider/Notices").owner == outsider
    with pytest.raises(Refusal, match="teacher/Notices"):
        find_library("Notices")
