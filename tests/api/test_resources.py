"""What `Resource` gives every route, tried on a small route of this file's own."""

import time
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import include, path
from django.utils import timezone
from rest_framework.decorators import action
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from classroom.gate.actions.prompts import submit_prompt
from classroom.integrations.models import StoredReply
from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from classroom.safety.actions.redaction import redact
from core.errors import NotNow, Refusal
from core.jobs import Lane, enqueue, handler, run_due
from core.live.models import Topic
from tests.racing import race
from tutorproject import api as routes

pytestmark = pytest.mark.urls(__name__)


class Notes(Resource):
    area = Area.CONTENT
    parser_classes = [JSONParser, MultiPartParser]
    is_paused = False

    def list(self, request):
        return Response([note.name for note in notes()])

    def create(self, request):
        if self.is_paused:
            raise NotNow("Paused.")
        text = request.data["file"].read().decode() if "file" in request.data else request.data["text"]
        note = notes().create(name=f"note {notes().count()} {text}", changed_at=timezone.now())
        time.sleep(request.data.get("seconds", 0))
        assert text != "crash"
        return Response({"note": note.name}, 201, headers={"Location": "/notes/"})

    @action(["post"], detail=False)
    def slow(self, request):
        def start():
            enqueue("tests.note", Lane.MODEL, request.data)
            return "/notes/"

        return self.accepted(start)


@handler("tests.note")
def _work(lease):
    if lease.payload:
        raise Refusal("No.")


def notes():
    return Topic.objects.filter(name__startswith="note")


def post(api, body, key="k", **options):
    return api.post("/notes/", body, headers={"Idempotency-Key": key}, **options)


router = SimpleRouter()
router.register("notes", Notes, "note")
urlpatterns = [*router.urls, path("api/v1/", include(routes))]


@pytest.mark.parametrize(
    ("scope", "statuses"),
    [("content:read", (200, 403)), ("content:write", (200, 201)), ("lessons:write", (403, 403))],
)
def test_a_scope_opens_one_area_and_writing_includes_reading(api_for, teacher, scope, statuses):
    api = api_for(teacher, scope)
    assert (api.get("/notes/").status_code, post(api, {"text": "a"}).status_code) == statuses


def test_a_repeat_is_replayed_for_a_day_to_the_same_key_and_request(api, api_for, teacher):
    first, again = post(api, {"text": "a", "n": 1}), post(api, {"n": 1, "text": "a"})
    assert (again.status_code, again.json(), again["Location"]) == (201, first.json(), "/notes/")
    assert ("Idempotent-Replayed" in first, again["Idempotent-Replayed"]) == (False, "true")
    assert post(api, {"text": "b"}).status_code == 409
    assert post(api, {"text": "b"}, key="k" * 256).status_code == 400
    assert notes().count() == 1
    assert post(api_for(teacher), {"text": "b"}).status_code == 201
    StoredReply.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert post(api, {"text": "b"}).status_code == 201


def test_an_upload_is_known_by_its_contents_and_read_outside_any_transaction(committing_db, api, monkeypatch):
    def upload(contents):
        return post(api, {"file": SimpleUploadedFile("a.csv", contents)}, format="multipart")

    def repeat_meanwhile(view, request):
        assert not connection.in_atomic_block
        assert upload(b"a").json()["error"]["code"] == "not_now"
        raise KeyError

    monkeypatch.setattr(Notes, "create", repeat_meanwhile)
    with pytest.raises(KeyError):
        upload(b"a")
    monkeypatch.undo()
    assert upload(b"a").json() == upload(b"a").json() == {"note": "note 0 a"}
    assert upload(b"b").status_code == 409


def test_a_refusal_or_a_crash_leaves_the_key_unused(api, monkeypatch):
    with monkeypatch.context() as paused:
        paused.setattr(Notes, "is_paused", True)
        assert post(api, {"text": "a"}).json()["error"]["code"] == "not_now"
    with pytest.raises(AssertionError):
        post(api, {"text": "crash"})
    assert post(api, {"text": "a"}).json() == {"note": "note 0 a"}


def test_racing_repeats_write_once(committing_db, api_for, teacher):
    api = api_for(teacher)
    replies = race(*[lambda: post(api, {"text": "a", "seconds": 0.1})] * 4)
    assert [(reply.status_code, reply.json()) for reply in replies] == [(201, {"note": "note 0 a"})] * 4
    assert sum("Idempotent-Replayed" in reply for reply in replies) == 3


def test_erasure_takes_stored_replies_and_a_late_repeat_still_writes_nothing(api, team, run):
    post(api, {"text": "a pupil's words"})
    redact(submit_prompt(team, run, "Hello"), by=None)
    assert StoredReply.objects.get().body is None
    assert post(api, {"text": "a pupil's words"}).status_code == 409
    assert notes().count() == 1


def test_slow_work_is_a_job_that_only_its_account_sees(api, api_for, outsider):
    good, bad = api.post("/notes/slow/", {}), api.post("/notes/slow/", {"fail": 1})
    assert (good.status_code, good.json()["status"], good["Location"]) == (202, "queued", good.json()["url"])
    run_due()
    jobs = api.get("/api/v1/jobs/").json()["results"]
    assert [(job["status"], job["error"]) for job in jobs] == [("failed", "No."), ("done", "")]
    assert api.get(good["Location"]).json()["result"] == "http://testserver/notes/"
    assert api_for(outsider).get(bad["Location"]).status_code == 404
