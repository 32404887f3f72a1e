import re

import pytest
from django.urls import reverse

from classroom import events
from classroom.gate.actions.prompts import submit_prompt
from classroom.models import Classroom, Membership, Study
from classroom.people.actions.cards import current_card
from classroom.people.actions.classrooms import ensure_learners, move_learner
from classroom.people.rosters.actions import import_roster
from research.outcomes.actions.answers import enter_paper, erase_answer
from research.outcomes.actions.importing import import_paper
from research.outcomes.actions.questions import QuestionPair, create_test, set_questions
from research.outcomes.actions.sittings import assign_forms, prepare_sitting
from research.outcomes.models import Form, TestAnswer
from research.outcomes.selectors import standing_answers
from tracing.attempts.actions.batches import remove_added_learners
from tracing.models import ImportBatch


@pytest.fixture
def undo(teacher, client_for):
    def undo(page, user=teacher):
        [offered] = re.findall(r'name="undo" value="(\d+)"', client_for(teacher).get(page).text)
        return client_for(user).post(page, {"undo": offered}, follow=True).text

    return undo


def teams(classroom):
    current = dict(Membership.objects.filter(ends_on=None).values_list("learner", "team__number"))
    return {learner.code: current.get(learner.pk) for learner in classroom.learners.all()}


def test_undoing_a_roster_keeps_what_has_happened_since(classroom, teacher, outsider, undo):
    import_roster(classroom, b"code,team\nS1,1\nS2,1")
    import_roster(classroom, b"code,team\nS1,2\nS2,2\nX1,2\nX2,2\nX3,3\nX4,")
    learners, (_one, _two, three, four, *_) = ensure_learners(classroom, []), classroom.teams.all()
    move_learner(learners["S2"], four, by=teacher)
    current_card(learners["X2"])
    events.record(classroom, events.Kind.PROMPT_SUBMITTED, three)

    assert "out of date" in undo(reverse("roster"), outsider)
    assert "This import was undone" in undo(reverse("roster"))

    assert teams(classroom) == {"S1": 1, "S2": 4, "X2": None, "X3": None}
    assert learners["X3"].memberships.get().team == three


def test_only_work_in_her_solo_team_keeps_a_learner(classroom, own_run, undo):
    import_roster(classroom, b"code,team\nS1,1\nX1,1")
    run = own_run(is_individual=True)
    submit_prompt(classroom.learners.get(code="S1").solo_team, run, "My draft")
    undo(reverse("roster"))
    assert list(teams(classroom)) == ["S1"]


def test_an_undone_import_takes_its_learners_empty_solo_teams(classroom, own_run):
    learners = ensure_learners(classroom, ["S1", "X1"])
    own_run(is_individual=True)
    remove_added_learners(ImportBatch(classroom=classroom, added_learners=[learners["X1"].pk]))
    assert list(teams(classroom)) == ["S1"]


def test_rosters_are_undone_newest_first(classroom, undo):
    import_roster(classroom, b"code,team\nS1,1")
    import_roster(classroom, b"code,team\nS1,2\nS2,1")
    undo(reverse("roster"))
    assert teams(classroom) == {"S1": 1}
    assert 'name="undo"' not in undo(reverse("roster"))
    assert teams(classroom) == {}


@pytest.fixture
def sitting(classroom):
    study = Study.objects.create(name="Study")
    Classroom.objects.update(study=study)
    set_questions(create_test(study, seed=1), [QuestionPair("write", "A1", "B1")])
    ensure_learners(classroom, ["S1", "S2", "S3", "S4"])
    return prepare_sitting(classroom, "pre")


def answers(sitting):
    return dict(standing_answers(sitting).values_list("learner__code", "text"))


def test_undoing_a_studys_sheets_brings_back_what_they_corrected(sitting, teacher, undo):
    learners, forms = ensure_learners(sitting.classroom, []), assign_forms(sitting)
    page, other = (
        reverse("sittings:import", args=[sitting.classroom_id, "pre"]),
        Form(forms[learners["S2"].pk]).other,
    )
    import_paper(sitting, b"learner,q1\nS1,Right", by=teacher)
    wrong = f"learner,form,q1\nS1,,Wrong 1\nS2,{other},Wrong 2\nS3,,Wrong 3\nS4,,Wrong 4"
    import_paper(sitting, wrong.encode(), by=teacher)
    enter_paper(sitting, learners["S3"], {1: "Typed"}, by=teacher)
    erase_answer(learners["S4"].test_answers.get(), by=teacher)

    assert "This import was undone" in undo(page)

    assert (answers(sitting), assign_forms(sitting)) == ({"S1": "Right", "S3": "Typed", "S4": ""}, forms)
    assert not TestAnswer.objects.filter(text__contains="Wrong").exists()
    undo(page)
    assert import_paper(sitting, b"learner,q1\nS1,Again\nS2,Again\nS4,Wrong 4", by=teacher).answers == 2
