import io
import random

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from classroom.models import Classroom
from core.errors import Conflict, Refusal
from core.jobs import run_due
from core.jobs.models import Job
from knowledge.curricula.actions.curricula import get_or_create_curriculum
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Concept
from tracing.actions import record_attempt
from tracing.bkt import ClassicBKT
from tracing.mastery.selectors import masteries_in_use, masteries_of
from tracing.models import Mastery, ModelVersion
from tracing.versions.actions import training
from tracing.versions.actions.activation import make_default, request_activation
from tracing.versions.actions.training import request_training
from tracing.versions.evaluation import comparison_warning, score_warnings
from tracing.versions.histories import held_out_model, read_histories
from tracing.versions.selectors import default_version, parameters_of, version_for


def simulated(learners=30, prefix="S", seed=0):
    chance, rows = random.Random(seed), []
    for learner in range(learners):
        knows = {skill: chance.random() < 0.3 for skill in ("add", "halve")}
        for _ in range(16):
            skill = chance.choice(list(knows))
            rows.append(f"{prefix}{learner},{skill},{int(chance.random() < (0.9 if knows[skill] else 0.2))}")
            knows[skill] |= chance.random() < 0.15
    return rows


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    call_command(*arguments, stdout=out, stderr=err)
    return out.getvalue() + err.getvalue()


@pytest.fixture
def curriculum(load, classroom, use_classic):
    load(*simulated())
    use_classic()
    return curriculum_of(classroom)


@pytest.fixture
def trained(curriculum):
    def trained(kind):
        version, _job = request_training(curriculum, kind, seed=1)
        run_due()
        version.refresh_from_db()
        return version

    return trained


def activate(classroom, version):
    request_activation(classroom, version, by=None)
    run_due()


@pytest.mark.parametrize("kind", ["classic", "transformer"])
def test_training_registers_a_scored_version_and_activates_nothing(trained, curriculum, classroom, kind):
    before, version = version_for(classroom), trained(kind)
    assert (version.status, version.progress, version.seed, version.attempts) == ("ready", 1, 1, 480)
    assert version.fingerprint == before.fingerprint
    assert sorted(version.parameters.values_list("skill", flat=True)) == ["add", "halve"]
    assert 0.6 < version.held_out_auc < 1
    assert version.report["rivals"] == {str(before.pk): pytest.approx(before.held_out_auc)}
    assert version_for(classroom) == before


def test_the_scored_model_never_saw_the_held_out_learners(curriculum):
    histories = read_histories(curriculum)
    held_out = histories.held_out_rows()
    assert 0 < held_out.mean() < 0.5
    expected = ClassicBKT.fit(histories.answers.select(~held_out))
    assert held_out_model(default_version(curriculum)).parameters == expected.parameters


def test_a_transformers_mastery_follows_at_once_and_records_its_version(trained, curriculum, classroom):
    version, learner, concept = (
        trained("transformer"),
        classroom.learners.first(),
        Concept.objects.filter(curriculum__name="default").first(),
    )
    activate(classroom, version)
    before = masteries_of(learner).get(concept=concept)
    for _ in range(3):
        record_attempt(learner, concept, True)
    assert run_due() == 0

    after = masteries_of(learner).get(concept=concept)
    beliefs = held_out_model(version).beliefs(read_histories(curriculum, [learner.pk]).answers)
    assert (after.version, after.attempts) == (version, before.attempts + 3)
    assert after.p_model == pytest.approx(beliefs[0, concept.code].p_know, abs=1e-5)


def test_a_choice_is_one_classrooms_outlasts_imports_and_can_be_undone(load, curriculum, classroom, exported):
    first = default_version(curriculum)
    load(*simulated(prefix="T", seed=1), into="5-2")
    other = Classroom.objects.get(name="5-2")
    load("S0,add,1", "S0,new,0")
    assert (version_for(classroom), version_for(other).kind) == (first, "pretrained")

    learner = classroom.learners.get(code="S0")
    mastery = masteries_of(learner).get(concept__code="add")
    history = (
        learner.attempts.filter(concept=mastery.concept).as_histories().values_list("correct", flat=True)
    )
    assert mastery.p_know == pytest.approx(parameters_of(first)[mastery.concept_id].mastery(history))
    assert masteries_in_use().count() == len(exported(classroom)) + len(exported(other))

    activate(classroom, None)
    assert version_for(classroom) == default_version(curriculum)
    assert not Mastery.objects.filter(version=first).exists()
    assert classroom.events.filter(kind="MODEL_VERSION_ACTIVATED").count() == 2


def test_a_version_still_knows_a_concept_whose_id_has_changed(trained, classroom, exported):
    version = trained("transformer")
    activate(classroom, version)
    before = sorted(line.split(",", 2)[2] for line in exported(classroom))
    activate(classroom, None)
    Concept.objects.filter(code="add").update(code="c001")
    activate(classroom, version)
    assert sorted(line.split(",", 2)[2] for line in exported(classroom)) == before


def test_a_slow_fit_does_not_replace_one_that_saw_more_answers(load, curriculum):
    slow = ModelVersion(curriculum=curriculum, created_at=timezone.now())
    training.fit(slow, read_histories(curriculum))
    load("S0,add,1")
    make_default(slow)
    assert default_version(curriculum).attempts == 481


def test_a_version_that_does_not_beat_the_current_one_is_warned_of(trained, classroom):
    version, current = trained("classic"), version_for(classroom)
    version.held_out_auc = current.held_out_auc - 0.01
    assert "does not beat" in comparison_warning(version, current)
    assert comparison_warning(current, version) is None
    version.held_out_auc += 0.02
    assert comparison_warning(version, current) is None


def test_repeated_multi_skill_rows_are_warned_of(load, curriculum):
    assert "several skills" not in str(score_warnings(default_version(curriculum)))
    pairs = [(row.replace("halve", "add"), row.replace("add", "halve")) for row in simulated(prefix="R")]
    load(
        *(f"{row},q{n}" for n, pair in enumerate(pairs) for row in pair), into="5-2", curriculum_name="twice"
    )
    assert "several skills" in run("train_tracing", "--model", "classic", "--curriculum", "twice")


def test_one_training_at_a_time_and_a_failure_says_so(curriculum, classroom, monkeypatch):
    version, _job = request_training(curriculum, "classic")
    with pytest.raises(Conflict):
        request_training(curriculum, "classic")
    with pytest.raises(Refusal, match="not finished"):
        request_activation(classroom, version, by=None)
    monkeypatch.setattr(training, "fit", lambda *args, **kwargs: 1 / 0)
    with pytest.raises(CommandError, match="stopped unexpectedly"):
        run("train_tracing", "--model", "classic")
    assert not Job.objects.filter(status__in=["queued", "running"]).exists()


def test_the_commands_train_activate_and_roll_back(curriculum, classroom):
    assert "held-out AUC" in run("train_tracing", "--model", "transformer")
    version = ModelVersion.objects.get(kind="transformer")
    assert f"uses {version}" in run("activate_tracing", str(version.pk), "--classroom", "5-1")
    assert "uses Classic" in run("activate_tracing", "automatic", "--classroom", "5-1")
    assert "uses Pretrained" in run("activate_tracing", "pretrained", "--classroom", "5-1")


def test_a_teacher_trains_and_activates_for_her_own_classroom_only(
    curriculum, classroom, teacher, outsider, client_for
):
    phone, base = client_for(teacher), "/admin/tracing/modelversion/"
    form = {"kind": "classic", "preset": "small", "seed": 0}
    assert (
        phone.post(f"{base}train/", {**form, "curriculum": get_or_create_curriculum("x").pk}).status_code
        == 200
    )
    page = phone.post(f"{base}train/", {**form, "curriculum": curriculum.pk}).url
    assert "<progress" in phone.get(page).text
    run_due()
    assert all(text in phone.get(page).text for text in ["Calibration", "Learning curve", "does not beat"])

    version = ModelVersion.objects.latest("pk")
    switch = f"{base}{version.pk}/activate/{classroom.pk}/"
    assert client_for(outsider).post(switch).status_code == 404
    assert phone.get(switch).status_code == 405
    phone.post(switch)
    run_due()
    assert version_for(classroom) == version
