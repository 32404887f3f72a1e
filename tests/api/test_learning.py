from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from classroom.people.actions.classrooms import ensure_learners
from core.jobs import run_due
from knowledge.curricula.selectors import curriculum_of
from tracing.bkt import DEFAULT_PARAMETERS
from tracing.versions.actions.activation import activate_version


@pytest.fixture
def learner(classroom):
    return ensure_learners(classroom, ["S01"])["S01"]


@pytest.fixture
def concept(classroom):
    return curriculum_of(classroom).concepts.create(code="m1", name="약분")


@pytest.fixture
def answer(api, learner, concept):
    def answer(correct, **more):
        body = {"learner": learner.pk, "concept": concept.pk, "correct": correct, **more}
        return api.post("/api/v1/attempts/", body)

    return answer


def outcome(api, accepted):
    assert accepted.status_code == 202, accepted.data
    run_due()
    return api.get(api.get(accepted.data["url"]).data["result"]).data


def test_attempts_move_mastery_in_the_order_of_their_times(api, api_for, outsider, classroom, answer):
    classroom.time_zone = "Europe/Paris"
    classroom.save()
    activate_version(classroom, None)
    answer(True)
    earlier = answer(False, answered_at="2025-03-14T09:30:00").data
    assert datetime.fromisoformat(earlier["answered_at"]) == datetime(2025, 3, 14, 8, 30, tzinfo=UTC)
    assert [answer(0.7).status_code, answer(True, answered_at="9999-01-01T00:00Z").status_code] == [400, 400]

    [mastery] = api.get(f"/api/v1/mastery/?classroom={classroom.pk}&level=unknown").data["results"]
    assert mastery["p_know"] == pytest.approx(DEFAULT_PARAMETERS.mastery([False, True]))
    assert api.get("/api/v1/attempts/?before=2025-04-01T00:00Z").data["results"] == [earlier]
    assert api.get("/api/v1/attempts/?since=0001-01-01T00:00").status_code == 400
    stranger = api_for(outsider)
    assert stranger.post("/api/v1/attempts/", {**earlier, "correct": True}).status_code == 400
    assert [stranger.get(f"/api/v1/{path}/").data["count"] for path in ("attempts", "mastery")] == [0, 0]


def test_an_attempt_may_say_how_many_choices_it_had(answer):
    assert answer(True, choices=2).data["choices"] == 2
    assert answer(True, choices=1).status_code == 400


def test_rows_keep_their_number_of_choices(api, classroom):
    row = {"learner": "S1", "concept": "ox", "correct": True}
    rows = [{**row, "choices": 2}, {**row, "choice_count": 4}, row]
    outcome(api, api.post("/api/v1/attempts/bulk/", {"classroom": classroom.pk, "rows": rows}))
    assert [each["choices"] for each in api.get("/api/v1/attempts/").data["results"]] == [2, 4, None]


def test_rows_and_files_are_one_import_all_or_nothing(api, classroom, concept):
    def send(*rows):
        return api.post("/api/v1/attempts/bulk/", {"classroom": classroom.pk, "rows": rows})

    def send_file(text):
        body = {"classroom": classroom.pk, "file": SimpleUploadedFile("a.csv", text.encode())}
        return api.post("/api/v1/attempts/import/", body, format="multipart")

    row = {"student": "007", "skill": "약분", "correct": 1, "item": "-1,2", "timestamp": "2025-03-14T09:30"}
    assert outcome(api, send(row, row))["imported"] == 2
    header = "student,skill,correct,item,timestamp\n"
    again = outcome(api, send_file(header + '007,m1,O,"-1,2",2025-03-14 09:30'))
    assert (again["imported"], again["duplicates"]) == (0, 1)

    assert list(send(row, {**row, "correct": 0.7}).data["error"]["fields"]) == ["rows.1.correct"]
    assert list(send_file(header + "S1,m1,0.7\nS1,m1,1\nS1,m1,?").data["error"]["fields"]) == [
        "lines.2",
        "lines.4",
    ]
    assert send({**row, "student": "김민준"}).status_code == 400
    concept.curriculum.concepts.create(code="m2", name="약분")
    failed = outcome(api, send({**row, "skill": "m2"}, row))
    assert (failed["status"], len(failed["problems"])) == ("failed", 1)
    assert "m1, m2" in failed["problems"][0]
    assert api.get("/api/v1/attempts/").data["count"] == 2

    [version] = api.get("/api/v1/model-versions/?is_default=true").data["results"]
    [fit] = api.get(f"/api/v1/model-versions/{version['id']}/parameters/").data["results"]
    assert (fit["concept_code"], fit["attempts"]) == ("m1", 2)


def test_feedback_is_written_once_however_often_it_is_asked_for(api, api_for, outsider, learner, answer):
    def ask():
        return api.post("/api/v1/feedback/", {"learner": learner.pk})

    assert ask().status_code == 400
    for _ in range(3):
        answer(False)
    first, second = ask(), ask()
    assert [first.data["status"], second.data["status"]] == ["queued", "queued"]
    [feedback] = outcome(api, second)["results"]
    [about] = feedback["concepts"]
    assert (about["level"], about["query"]) == ("low", "get_prerequisites")
    assert "약분" in about["text"]
    assert outcome(api, ask())["results"] == [feedback]
    assert api_for(outsider).get(f"/api/v1/feedback/{feedback['id']}/").status_code == 404

    def queries():
        with CaptureQueriesContext(connection) as made:
            for path in ("attempts", "mastery", "feedback"):
                api.get(f"/api/v1/{path}/")
        return len(made)

    before = queries()
    answer(True, learner=ensure_learners(learner.classroom, ["S02"])["S02"].pk)
    assert outcome(api, api.post("/api/v1/feedback/", {"classroom": learner.classroom_id}))["count"] == 2
    assert queries() == before
