"""The level promises, through the actions that pupils and teachers use."""

import random

import pytest
from django.db import transaction

from classroom.models import Classroom
from core.errors import Refusal
from core.jobs import Lane, enqueue, run_due
from core.jobs.models import Job
from knowledge.curricula.actions.curricula import assign_curriculum, get_or_create_curriculum
from knowledge.curricula.actions.graph_import import import_graph
from knowledge.curricula.selectors import curriculum_of
from tests.tracing.models import NASTY, trained_transformer
from tracing import actions
from tracing.actions import recompute_mastery, record_attempt
from tracing.attempts.actions.undo import undo_import
from tracing.bkt import ClassicBKT
from tracing.mastery.actions import replay
from tracing.mastery.selectors import levels_in, masteries_of
from tracing.models import Attempt, ImportBatch, Mastery, StoredModel
from tracing.versions import histories
from tracing.versions.actions import activation, choices
from tracing.versions.actions.activation import activate_version
from tracing.versions.actions.training import request_training
from tracing.versions.selectors import version_for

RANK = {"low": 0, "mid": 1, "high": 2}


@pytest.fixture
def concepts(classroom):
    return [curriculum_of(classroom).concepts.create(code=code, name=code) for code in NASTY]


@pytest.fixture
def learner(classroom):
    return classroom.learners.create(code="S1")


@pytest.fixture(params=["defaults", "nasty", "pretrained", "trained"])
def any_model(request, classroom, concepts):
    if request.param == "defaults":
        activate_version(classroom, None)
    elif request.param != "pretrained":
        kind, model = (
            ("classic", ClassicBKT(NASTY))
            if request.param == "nasty"
            else ("transformer", trained_transformer())
        )
        version = curriculum_of(classroom).model_versions.create(kind=kind, attempts=1)
        StoredModel.objects.create(version=version, data=model.to_bytes())
        for concept in concepts:
            fit = model.parameters[concept.code]._asdict()
            version.parameters.create(concept=concept, skill=concept.code, attempts=1, **fit)
        activate_version(classroom, version)


def rows_of(marks, skill):
    return [f"{learner},{skill},{mark}" for learner, own in marks.items() for mark in own]


def test_each_answer_keeps_the_promises_and_a_replay_agrees(any_model, classroom, learner, concepts):
    chance, first = random.Random(1), concepts[0]

    def answer(concept, correct):
        before = {row.concept_id: row for row in levels_in(classroom)}
        record_attempt(learner, concept, correct, choices=chance.choice([None, 2, 4]))
        after = {row.concept_id: row for row in levels_in(classroom)}
        old, new = before.pop(concept.pk, None), after.pop(concept.pk)
        assert [row.track for row in before.values()] == [after[pk].track for pk in before]
        if old and old.level != "unknown":
            lower, higher = (old, new) if correct else (new, old)
            assert lower.p_know <= higher.p_know
            assert RANK[lower.level] <= RANK[higher.level]
        return new.level

    for correct, level in [(True, "high"), (False, "low")]:
        for _ in range(6):
            answer(chance.choice(concepts), chance.random() < 0.6)
        assert [answer(first if correct else concepts[1], correct) for _ in range(10)][-1] == level
    stepwise = [row.track for row in masteries_of(learner)]
    with transaction.atomic():
        recompute_mastery(classroom, [learner])
    assert [row.track for row in masteries_of(learner)] == [pytest.approx(t, abs=1e-5) for t in stepwise]


def test_neither_three_of_five_nor_three_in_a_row_is_high(any_model, load, exported, classroom):
    marks = {f"T{n}": f"{n:05b}" for n in range(32) if n.bit_count() == 3} | {"U": "111"}
    load(*(row for skill in NASTY for row in rows_of(marks, skill)))
    levels = [row.split(",")[-1] for row in exported(classroom)]
    assert len(levels) == 33
    assert "high" not in levels


def test_nothing_that_another_classroom_does_moves_a_level(any_model, load, exported, classroom):
    load(*rows_of({"S1": "0101", "S2": "11011"}, "sticky"), *rows_of({"S1": "110"}, "unlisted"))
    before, version = exported(classroom), version_for(classroom)
    others = rows_of({f"T{n}": f"{n:06b}" for n in range(50, 64)}, "sticky")

    def train_and_activate():
        trained, _job = request_training(version.curriculum, "classic")
        run_due()
        trained.refresh_from_db()
        activate_version(Classroom.objects.get(name="5-2"), trained)

    for act in [
        lambda: load(*others, into="5-2"),
        train_and_activate,
        lambda: undo_import(ImportBatch.objects.latest("pk")),
        lambda: import_graph(b"id,name\nunlisted,Listed\nnew,New", b"prerequisite,concept\nnew,unlisted"),
    ]:
        act()
        run_due()
        assert (exported(classroom), version_for(classroom)) == (before, version)


@pytest.mark.parametrize("is_fitted", [False, True])
def test_merging_concepts_leaves_the_levels_of_a_class_that_answered_one(
    load, exported, classroom, is_fitted
):
    import_graph(b"id,name\na,Sum", b"prerequisite,concept")
    load(*rows_of({"S1": "0101", "S2": "00110"}, "Sums"))
    load(*rows_of({f"T{n}": "11111" for n in range(9)}, "a"), into="5-2")
    other = Classroom.objects.get(name="5-2")
    for each in [classroom, other] if is_fitted else []:
        activate_version(each, None)
    before = [row.replace("Sums", "a") for row in exported(classroom)], exported(other)

    import_graph(b"id,name\na,Sums", b"prerequisite,concept")
    assert (exported(classroom), exported(other)) == before
    Mastery.objects.all().delete()
    run_due()
    assert (exported(classroom), exported(other)) == before


def test_a_later_releases_weights_leave_a_classroom_as_it_was(
    load, exported, classroom, tmp_path, monkeypatch
):
    load(*rows_of({"S1": "0101"}, "add"))
    before, version, newer = exported(classroom), version_for(classroom), trained_transformer()
    (tmp_path / "weights").write_bytes(newer.to_bytes())
    monkeypatch.setattr(choices, "SHIPPED_WEIGHTS", tmp_path / "weights")
    monkeypatch.setattr(type(newer), "pretrained", lambda: newer)
    for module in (choices, histories):
        monkeypatch.setattr(module, "shipped_fingerprint", lambda: "newer")

    load(*rows_of({"S1": "0101"}, "add"), into="5-2")
    assert exported(Classroom.objects.get(name="5-2")) != before
    assign_curriculum(classroom, get_or_create_curriculum("her own"))
    run_due()
    assert (exported(classroom), version_for(classroom).fingerprint) == (before, version.fingerprint)


def test_an_answer_to_one_of_our_items_knows_its_choices(load, learner, concepts, outsider):
    for code, owner in [("ox", None), ("theirs", outsider)]:
        concepts[0].items.create(
            code=code, owner=owner, kind="choice", question="?", choices="O\nX", answer="1"
        )
    load("S1,sticky,1,ox", "S1,leaky,1,ox", "S1,sticky,1,theirs")
    record_attempt(learner, concepts[0], True, item_label="ox")
    assert list(Attempt.objects.order_by("pk").values_list("choices", flat=True)) == [2, None, None, 2]
    with pytest.raises(Refusal, match="number of choices"):
        record_attempt(learner, concepts[0], True, choices=1)


def test_a_file_can_say_that_its_answers_could_be_guessed(load, exported, classroom):
    header = "학생,개념,정오,일시,보기 수"
    rows = [f"S1,{skill},1,2025-03-0{day}" for skill in ("ox", "sum") for day in range(1, 7)]
    load(*(row + (",2.0" if "ox" in row else ",") for row in rows), header=header)
    assert [row.split(",")[-1] for row in exported(classroom)] == ["mid", "high"]
    assert load(*(f"{row},4" for row in rows), header=header) == (0, 12, 0)
    for count in ["1", "O|X"]:
        with pytest.raises(Refusal, match="number of choices"):
            load(f"S1,ox,1,,{count}", header=header)


def test_a_switch_that_is_overtaken_leaves_the_newer_ones_levels(load, exported, classroom, monkeypatch):
    load(*rows_of({"S1": "0101"}, "add"))
    before, overtaking = exported(classroom), [version_for(classroom)]
    monkeypatch.setattr(
        activation, "notify_learners", lambda room: overtaking and activate_version(room, overtaking.pop())
    )
    activate_version(classroom, None)
    assert exported(classroom) == before


def test_a_large_correction_is_left_to_a_job(load, classroom, learner, monkeypatch):
    load(*rows_of({"S1": "1" * 10}, "add"))
    monkeypatch.setattr(actions, "MOST_REPLAYED_AT_ONCE", 9)
    Attempt.objects.update(correct=False)
    recompute_mastery(classroom, [learner])
    assert levels_in(classroom).get().level == "high"
    run_due()
    assert levels_in(classroom).get().level == "low"


def test_a_replay_does_not_overwrite_an_answer_given_while_it_ran(load, classroom, learner, monkeypatch):
    load("S1,add,1")
    Mastery.objects.all().delete()
    arriving, tracks_from = [Attempt.objects.get().concept], replay.tracks_from

    def interrupted(*arguments):
        if arriving:
            record_attempt(learner, arriving.pop(), False)
        return tracks_from(*arguments)

    monkeypatch.setattr(replay, "tracks_from", interrupted)
    replay.catch_up_classroom(classroom)
    assert Mastery.objects.get().recent == "10"


def test_jobs_left_by_an_earlier_release_end_quietly(load, learner):
    load("S1,add,1")
    for name in ["update_mastery", "draw_curves", "infer", "forget_inferences"]:
        enqueue(f"tracing.{name}", Lane.TRACING, {"learner": learner.pk, "inference": 1})
    run_due()
    assert set(Job.objects.values_list("status", flat=True)) == {"done"}
