from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from agents.assistant.actions.conversations import Kind
from classroom.models import Classroom, Event, Study
from classroom.people.actions.classrooms import create_classroom, ensure_learners
from core.jobs import run_due
from core.jobs.models import Job
from knowledge.library import jobs
from knowledge.library.models import Document, Library
from knowledge.library.reading import read
from tests.agents.assistant.conftest import DOCUMENTS

API = "/api/v1"
SQUIRREL, OWL, _SPORTS = DOCUMENTS


@pytest.fixture(autouse=True)
def _read_in_this_process(settings, tmp_path, monkeypatch):
    settings.MEDIA_ROOT = tmp_path
    monkeypatch.setattr(jobs.reader, "read", read)


def upload(api, path, name, text, **fields):
    file = SimpleUploadedFile(name, text.encode())
    return api.post(f"{API}/{path}/", {"file": file, **fields}, format="multipart")


def outcome(api, response):
    assert response.status_code == 202, response.content
    run_due()
    job = api.get(response["Location"]).json()
    assert job["status"] == "done"
    return api.get(job["result"]).json()


@pytest.fixture
def library(api, classroom):
    made = api.post(f"{API}/libraries/", {"name": "Money", "classrooms": [classroom.pk]}).json()["id"]
    for name in (SQUIRREL, OWL):
        outcome(api, upload(api, "documents", name, DOCUMENTS[name], library=made))
    return made


def test_a_document_counts_its_lessons_which_outlive_an_old_version(api, library, own_lesson):
    first = Document.objects.get(name=OWL)
    own_lesson(documents=[first])
    newer = outcome(api, upload(api, f"documents/{first.pk}/replace", OWL, "부엉이 적금은 끝났습니다."))
    assert api.delete(f"{API}/documents/{first.pk}/").status_code == 204
    counts = {each["id"]: each["lesson_count"] for each in api.get(f"{API}/documents/").json()["results"]}
    assert (counts.pop(newer["id"]), list(counts.values())) == (1, [0])


def test_a_document_is_uploaded_searched_corrected_replaced_and_deleted(api, library):
    first, again = (
        upload(api, "documents", "소풍.txt", "소풍은 목요일입니다.", library=library) for _ in "12"
    )
    assert again.json()["status"] == "queued"
    assert again.json()["result"] == first.json()["result"]
    document = outcome(api, again)
    url = f"{API}/documents/{document['id']}/"
    assert document["status"] == "ready"
    assert api.get(f"{url}chunks/").json()["results"][0]["text"] == "소풍은 목요일입니다."
    original = api.get(f"{url}download/", headers={"Accept": "application/octet-stream"})
    assert original.getvalue().decode() == "소풍은 목요일입니다."

    api.patch(url, {"summary": "소풍 안내"})
    kept = outcome(api, api.post(f"{url}reindex/"))
    assert (kept["summary"], kept["summary_source"]) == ("소풍 안내", "teacher")

    newer = outcome(
        api, upload(api, f"documents/{document['id']}/replace", "소풍.txt", "소풍은 금요일입니다.")
    )
    assert (newer["replaces"], api.get(url).json()["status"]) == (document["id"], "replaced")
    best = api.get(f"{API}/libraries/{library}/search/", {"q": "소풍은 언제?"}).json()["passages"][0]
    assert (best["document"], best["text"]) == (newer["id"], "소풍은 금요일입니다.")

    unread = outcome(api, upload(api, "documents", "a.exe", "MZ", library=library))
    assert api.get(f"{API}/documents/{unread['id']}/download/").status_code == 404
    health = outcome(api, api.post(f"{API}/libraries/{library}/reindex/"))
    assert health["statuses"] == {"ready": 3, "replaced": 1, "unsupported": 1}
    assert health["documents"][0]["note"] == unread["explanation"] != ""

    assert api.delete(url).status_code == api.delete(f"{API}/libraries/{library}/").status_code == 204
    assert not Document.objects.exists()


def test_a_changed_upload_is_held_until_the_caller_decides(api, library):
    def send(fee, **fields):
        return outcome(
            api, upload(api, "documents", "소풍.txt", f"참가비는 {fee}원입니다.", library=library, **fields)
        )

    old, new = send(3000), send(4000)
    assert (new["status"], new["may_replace"]) == ("held", [old["id"]])
    url = f"{API}/documents/{new['id']}/decide/"
    assert api.post(url, {}).status_code == 400
    assert api.post(url, {"replaces": Document.objects.get(name=OWL).pk}).status_code == 409
    decided = outcome(api, api.post(url, {"replaces": old["id"]}))
    assert (decided["status"], decided["replaces"], decided["may_replace"]) == ("ready", old["id"], [])
    assert api.post(url, {"replaces": None}).status_code == 409

    assert send(5000, same_name="replace")["replaces"] == new["id"]
    kept = send(6000, same_name="keep")
    assert (kept["status"], kept["replaces"]) == ("ready", None)
    assert len(send(7000, same_name="replace")["may_replace"]) == 2


@pytest.mark.parametrize(("choice", "left"), [("delete", []), ("keep", ["ready"])])
def test_deleting_a_document_with_duplicates_needs_a_choice(api, library, choice, left):
    copy = outcome(api, upload(api, "documents", "copy.md", DOCUMENTS[OWL], library=library))
    url = f"{API}/documents/{copy['duplicate_of']}/"
    refused = api.delete(url)
    assert (refused.status_code, "copy.md" in refused.text) == (409, True)
    assert api.delete(f"{url}?duplicates=perhaps").status_code == 400
    assert api.delete(f"{url}?duplicates={choice}").status_code == 204
    run_due()
    assert [each.status for each in Document.objects.exclude(name=SQUIRREL)] == left


def test_only_the_owner_changes_a_library_and_only_for_her_classrooms(
    api, api_for, outsider, classroom, library
):
    other, url = api_for(outsider), f"{API}/libraries/{library}/"
    document = f"{API}/documents/{Document.objects.first().pk}/"
    assert {other.get(each).status_code for each in (url, f"{url}health/", f"{document}download/")} == {404}
    assert upload(other, "documents", "a.txt", "Mine.", library=library).status_code == 400

    theirs = create_classroom("6-1", teachers=[outsider])
    assert api.patch(url, {"classrooms": [theirs.pk]}).status_code == 400
    theirs.libraries.add(library)
    assert other.get(url).json()["classrooms"] == [theirs.pk]
    writes = [
        other.patch(url, {"name": "Mine"}),
        other.delete(url),
        other.post(f"{url}reindex/"),
        other.patch(document, {"summary": "Mine"}),
        other.delete(document),
        upload(other, "documents", "a.txt", "Mine.", library=library),
    ]
    assert {each.status_code for each in writes} == {403}

    assert api.patch(url, {"name": "Coins"}).json()["classrooms"] == [classroom.pk]
    assert api.patch(url, {"classrooms": []}).json()["name"] == "Coins"
    assert list(Library.objects.get().classrooms.all()) == [theirs]
    assert api.post(f"{API}/libraries/", {"name": " Coins"}).status_code == 409


def test_a_team_asks_follows_up_and_has_a_question_erased(
    api, api_for, outsider, team, library, django_assert_max_num_queries
):
    url = f"{API}/questions/"
    first = outcome(
        api, api.post(url, {"library": library, "team": team.pk, "question": "다람쥐 적금 기본금리는?"})
    )
    assert "3.0%" in first["answer"]
    assert first["citations"][0]["file"] == SQUIRREL

    follow_up = {"thread": first["thread"], "question": "가입 대상은?"}
    waiting = api.post(url, follow_up)
    assert api.post(url, follow_up).status_code == 409
    assert "14세" in outcome(api, waiting)["answer"]
    assert api.get(f"{API}/threads/", {"team": team.pk}).json()["results"][0]["questions"] == 2
    with django_assert_max_num_queries(6):
        assert api.get(url, {"is_flagged": "false"}).json()["count"] == 2

    other = api_for(outsider)
    assert other.get(url).json()["count"] == other.get(f"{API}/threads/").json()["count"] == 0
    assert other.post(url, follow_up).status_code == 400

    erased = api.post(f"{url}{first['id']}/erase/").json()
    assert (erased["question"], erased["answer"], erased["citations"]) == ("", "", [])
    assert api.delete(f"{API}/libraries/{library}/").status_code == 409
    assert Document.objects.first().file.read()


def test_a_question_obeys_the_rules_of_the_pupils_page(api, classroom, team, library, model):
    ensure_learners(classroom, ["007"])
    url, learner = f"{API}/questions/", classroom.learners.get()
    body = {"library": library, "learner": learner.pk, "question": "제 번호는 010-1234-5678, 적금 금리는?"}
    assert api.post(url, {**body, "team": team.pk}).status_code == 400
    assert outcome(api, api.post(url, body))["is_flagged"]
    assert not model.requests
    assert Event.objects.get(kind=Kind.LIBRARY_ASKED).data["learner"] == learner.pk

    Classroom.objects.update(is_paused=True)
    assert api.post(url, body).json()["error"]["code"] == "not_now"
    Classroom.objects.update(is_paused=False, study=Study.objects.create(name="Returning prompts"))
    assert api.post(url, body).status_code == 403
    Classroom.objects.update(study=None)
    api.patch(f"{API}/libraries/{library}/", {"classrooms": []})
    assert api.post(url, body).status_code == 403
    assert learner.threads.count() == 1


def test_a_teachers_own_question_waits_for_its_job_and_is_no_record_of_a_class(
    api, api_for, administrator, library, model, reading_models
):
    url, events = f"{API}/trial-questions/", Event.objects.count()
    asked = api.post(url, {"library": library, "question": "다람쥐 적금 기본금리는?"})
    waiting = api.get(asked.json()["result"]).json()
    follow_up = {"follows": waiting["id"], "question": "가입 대상은?"}
    assert (waiting["status"], model.requests) == ("waiting", [])
    assert api.post(url, follow_up).status_code == 409

    assert outcome(api, asked)["citations"][0]["file"] == SQUIRREL
    assert model.requests
    assert "14세" in outcome(api, api.post(url, follow_up))["answer"]
    assert Event.objects.count() == events
    assert api_for(administrator).get(url).json()["count"] == 0

    statuses = [api.post(url, follow_up).status_code for _ in range(11)]
    assert statuses == [202] * 10 + [429]
    assert api.delete(f"{API}/libraries/{library}/").status_code == 204
    assert run_due() == 10


def test_a_teachers_own_question_is_deleted_after_thirty_days(api, library):
    url = f"{API}/trial-questions/"
    outcome(api, api.post(url, {"library": library, "question": "적금?"}))
    assert api.get(url).json()["count"] == 1
    waiting = Job.objects.filter(not_before__gt=timezone.now() + timedelta(days=29))
    waiting.update(not_before=timezone.now())
    run_due()
    assert api.get(url).json()["count"] == 0


def test_the_admin_says_plainly_why_a_used_library_stays(api, client_for, teacher, team, library):
    api.post(f"{API}/questions/", {"library": library, "team": team.pk, "question": "적금?"})
    client, url = client_for(teacher), "/admin/library/library/"
    client.cookies["django_language"] = "en"
    for page in (
        client.get(f"{url}{library}/delete/"),
        client.post(url, {"action": "delete_selected", "_selected_action": [library]}),
    ):
        assert "A library that pupils have used cannot be deleted" in page.text
    assert client.get(f"{url}{library}/change/").text.count(f"{url}{library}/delete/") == 1
