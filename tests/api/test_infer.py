import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core.jobs import run_due
from knowledge.curricula.selectors import curriculum_of
from tests.tracing.versions.test_versions import activate, simulated
from tracing.attempts.actions.imports import import_attempts
from tracing.bkt import DEFAULT_PARAMETERS
from tracing.mastery.inference import MAX_STEPS
from tracing.mastery.selectors import masteries_of
from tracing.versions.actions.training import request_training


def test_an_empty_install_infers_with_the_defaults_and_writes_nothing(api_for, teacher):
    api = api_for(teacher, "tools:read")
    history = [
        {"concept": "Add", "correct": True},
        {"concept": "halve", "correct": False},
        {"skill": "add", "correct": 0},
    ]
    with CaptureQueriesContext(connection) as queries:
        result = api.post("/api/v1/infer/", {"history": history}).data
    assert not [query for query in queries if query["sql"].startswith("INSERT")]
    # By hand: 0.4·0.9 + 0.6·0.25, and (0.36·0.98 + 0.15·0.1) / 0.51.
    assert result["steps"][0]["p_correct"] == pytest.approx(0.51)
    assert [step["p_know"] for step in result["steps"]] == pytest.approx([0.4, 0.4, 0.3678 / 0.51])
    assert result["mastery"][0]["p_know"] == pytest.approx(DEFAULT_PARAMETERS.mastery([True, False]))
    assert result["unknown_concepts"] == ["Add", "halve"]

    assert api.post("/api/v1/infer/", {"history": history[:1] * (MAX_STEPS + 1)}).status_code == 400
    assert api.post("/api/v1/infer/", {"history": history, "model": "transformer"}).status_code == 409


def test_a_history_may_use_the_headings_of_a_researchers_file(api):
    history = [{"user_id": 7, "item_id": 31, "skill_id": 4, "correct": 1}]
    assert api.post("/api/v1/infer/", {"history": history}).data["steps"][0]["concept"] == "4"


def test_a_transformer_answers_at_once_with_the_mastery_that_is_stored(api, api_for, outsider, classroom):
    import_attempts("\n".join(["student,skill,correct", *simulated(8)]).encode(), classroom_name="5-1")
    version, _job = request_training(curriculum_of(classroom), "transformer")
    run_due()
    version.refresh_from_db()
    activate(classroom, version)
    learner = classroom.learners.first()
    history = [{"concept": a.concept.code, "correct": a.correct} for a in learner.attempts.as_histories()]
    body = {"history": [*history, {"concept": "new", "correct": True}], "classroom": classroom.pk}
    assert api_for(outsider).post("/api/v1/infer/", body).status_code == 400
    assert api.post("/api/v1/infer/", {**body, "model": "classic"}).data["model"] == "classic"

    result = api.post("/api/v1/infer/", body).data
    assert (result["model_version"], result["unknown_concepts"]) == (version.pk, ["new"])
    stored = {mastery.concept.code: mastery.p_know for mastery in masteries_of(learner)}
    fitted = {each["concept"]: each["p_know"] for each in result["mastery"] if each["is_fitted"]}
    assert fitted == pytest.approx(stored, abs=1e-5)


def test_a_classroom_with_no_answers_infers_with_the_pretrained_model(api, classroom):
    history = [{"concept": "add", "correct": True}]
    for given in [{"classroom": classroom.pk}, {"model": "pretrained"}]:
        result = api.post("/api/v1/infer/", {"history": history, **given}).data
        assert (result["model"], result["model_version"]) == ("pretrained", None)
