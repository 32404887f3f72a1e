import io
import json
import random
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from classroom.models import Classroom
from classroom.people.actions.classrooms import ensure_learners
from core.errors import Refusal
from core.live.revisions import revision_of
from knowledge.curricula.actions.curricula import get_or_create_curriculum
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Concept
from tracing.actions import record_attempt
from tracing.bkt import DEFAULT_PARAMETERS
from tracing.mastery.selectors import masteries_of, with_levels
from tracing.models import Mastery, ModelVersion, Thresholds
from tracing.versions.selectors import default_version, parameters_of


def answers(student, marks, skill="add"):
    return [f"{student},{skill},{mark}" for mark in marks]


def run(*arguments):
    out = io.StringIO()
    call_command(*arguments, stdout=out, stderr=io.StringIO())
    return out.getvalue()


def fit_of(concept):
    return parameters_of(default_version(concept.curriculum))[concept.pk]


def test_a_five_pupil_file_gives_the_levels_that_a_teacher_expects(load, classroom, exported, use_classic):
    marks = {"A": "11111", "B": "00000", "C": "0001111", "D": "1110000", "E": "11"}
    load(*(row for student, own in marks.items() for row in answers(student, own)))
    use_classic()
    assert [row.split(",")[-1] for row in exported(classroom)] == ["high", "low", "high", "low", "unknown"]


def test_mastery_includes_the_newest_answer_under_the_concepts_own_fit(load, classroom, use_classic):
    load(*answers("S1", "0011"), *answers("S1", "1111", "count"))
    use_classic()
    add, count = masteries_of(classroom.learners.get())
    assert DEFAULT_PARAMETERS != fit_of(add.concept) != fit_of(count.concept)
    assert add.p_know == fit_of(add.concept).mastery([0, 0, 1, 1])
    assert (add.p_learn, add.p_forget, add.p_guess, add.p_slip) == fit_of(add.concept)[1:]


def test_mastery_is_the_same_from_one_file_or_two(load, exported):
    chance = random.Random(1)
    rows = [f"S{chance.randrange(9)},k{chance.randrange(3)},{chance.randrange(2)}" for _ in range(300)]
    load(*rows, into="one", curriculum_name="one")
    load(*rows[:100], into="two", curriculum_name="two")
    load(*rows[100:], into="two")
    assert exported(Classroom.objects.get(name="one")) == exported(Classroom.objects.get(name="two"))
    assert not Mastery.objects.exclude(version__kind="pretrained").exists()


def test_an_answer_updates_classic_mastery_without_reading_the_history(load, classroom, use_classic):
    load(*answers("S1", "0010"))
    use_classic()
    learner, concept = classroom.learners.get(), Concept.objects.get(curriculum__name="default")
    revision = revision_of(learner.topic)
    with CaptureQueriesContext(connection) as queries:
        record_attempt(learner, concept, True)
    mastery = masteries_of(learner).get()
    assert (mastery.attempts, mastery.p_know) == (5, fit_of(concept).mastery([0, 0, 1, 0, 1]))
    assert not any('"tracing_attempt"."correct"' in query["sql"] for query in queries)
    assert revision_of(learner.topic) != revision


def test_a_backdated_answer_takes_its_place_in_the_history(load, classroom, use_classic):
    load("S1,add,1,,2025-03-14")
    use_classic()
    learner, concept = classroom.learners.get(), Concept.objects.get(curriculum__name="default")
    record_attempt(learner, concept, False, answered_at=datetime(2025, 1, 1, tzinfo=UTC))
    assert masteries_of(learner).get().p_know == fit_of(concept).mastery([0, 1])


def test_classic_answers_before_any_fit_run_on_the_defaults(classroom, use_classic):
    use_classic()
    learner = ensure_learners(classroom, ["S1"])["S1"]
    record_attempt(learner, curriculum_of(classroom).concepts.create(code="add"), True)
    assert masteries_of(learner).get().p_know == DEFAULT_PARAMETERS.mastery([True])
    with pytest.raises(Refusal, match="not in this classroom's curriculum"):
        record_attempt(learner, get_or_create_curriculum("other").concepts.create(code="add"), True)


@pytest.mark.parametrize(
    ("attempts", "p_know", "is_proven", "level"),
    [
        (2, 0.99, True, "unknown"),
        (3, 0.399, True, "low"),
        (3, 0.4, False, "mid"),
        (5, 0.849, True, "mid"),
        (5, 0.99, False, "mid"),
        (5, 0.85, True, "high"),
    ],
)
def test_default_levels_are_the_same_in_python_and_in_sql(load, attempts, p_know, is_proven, level):
    load("S1,add,1")
    Mastery.objects.update(attempts=attempts, p_know=p_know, is_proven=is_proven)
    in_sql = [with_levels(Mastery.objects.all(), given).get().level for given in (None, Thresholds())]
    assert {Thresholds().level(attempts, p_know, is_proven), *in_sql} == {level}


def test_the_commands_import_train_and_export(db, tmp_path):
    file = tmp_path / "answers.csv"
    file.write_text("student,skill,correct\nb,add,1\n=a,add,0\nb,,1\n")
    printed = run("import_attempts", file, "--classroom", "5-1", "--json")
    assert json.loads(printed) == {"imported": 2, "duplicates": 0, "skipped": 1}
    assert "activate_tracing" in run("train_tracing", "--model", "classic", "--seed", "3")
    assert ModelVersion.objects.latest("pk").seed == 3
    header, *rows = (line.split(",") for line in run("export_mastery", "--classroom", "5-1").splitlines())
    assert header == ["learner", "concept", "attempts", "p_know", "level"]
    assert [row[:3] + row[4:] for row in rows] == [
        ["'=a", "add", "1", "unknown"],
        ["b", "add", "1", "unknown"],
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["export_mastery", "--classroom", "9-9"], "no classroom"),
        (["import_attempts", "missing.csv", "--classroom", "5-1"], "Cannot read"),
        (["train_tracing", "--model", "classic"], "no attempts"),
    ],
)
def test_a_command_names_the_cause_of_a_refusal(db, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run(*arguments)
