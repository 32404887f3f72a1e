import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from classroom.models import Classroom, Learner, Study
from classroom.people.actions.cards import current_card
from classroom.people.actions.classrooms import ensure_learners, move_learner
from core.errors import Refusal
from knowledge.curricula.actions.graph_import import import_graph
from research.consent.actions.decisions import record_consent
from research.outcomes.models import FormOrder, Sitting, StudyTest, TestAnswer
from tracing.assignments.actions.paper import create_paper_test
from tracing.assignments.actions.paper_files import import_marks
from tracing.attempts.actions.imports import import_attempts
from tracing.models import Mastery

HEADER = "student,skill,correct,timestamp\n"


def load(rows):
    return import_attempts((HEADER + rows).encode(), classroom_name="5-1")


def codes(classroom):
    return set(classroom.learners.values_list("code", flat=True))


def test_answers_find_learners_as_a_roster_does(classroom):
    ensure_learners(classroom, ["L33M", "007"])
    load("l33m,add,1\n7,add,1\nnew1,add,1\nNEW 1,add,0\n12.0,add,1")
    assert codes(classroom) == {"L33M", "007", "new1", "12"}
    assert classroom.attempts.filter(learner__code="new1").count() == 2


def test_a_code_that_fits_two_learners_is_refused(classroom):
    ensure_learners(classroom, ["L33M", "l33m"])
    with pytest.raises(Refusal, match=r"Line 3: .*several learners"):
        load("l33m,add,1\nL33m,add,1")


@pytest.mark.parametrize("page", ["admin:tracing_importbatch_upload", "roster"])
def test_a_preview_names_the_learners_that_it_would_create(classroom, teacher, client_for, page):
    ensure_learners(classroom, ["L33M"])
    file = SimpleUploadedFile("a.csv", (HEADER + "l33m,add,1\nL34M,add,1").encode())
    shown = client_for(teacher).post(reverse(page), {"classroom": classroom.pk, "file": file, "preview": 1})
    assert "New learners (1): L34M" in shown.text


@pytest.fixture
def twins(classroom):
    Classroom.objects.update(study=Study.objects.create(name="Study"))
    return list(ensure_learners(Classroom.objects.get(), ["L33M", "l33m"]).values())


@pytest.fixture
def merge(twins, teacher, client_for):
    def merge(user=teacher, **choice):
        form = {"action": "merge", "_selected_action": [each.pk for each in twins], **choice}
        return client_for(user).post(reverse("admin:classroom_learner_changelist"), form, follow=True).text

    return merge


def test_merging_moves_everything_to_the_learner_who_is_kept(twins, merge, classroom, team, outsider):
    kept, duplicate = twins
    load("L33M,add,1,2025-03-14")
    load("l33m,add,1,2025-03-14\nl33m,add,0,2025-03-15")
    classroom.quizzes.create(title="Sums").learners.set(twins)
    test = StudyTest.objects.create(study=Study.objects.get(), seed=1)
    for learner, form in zip(twins, "AB", strict=True):
        move_learner(learner, team, by=None)
        record_consent(learner, "given", by=None)
        FormOrder.objects.create(test=test, learner=learner, first_form=form)
    TestAnswer.objects.create(
        learner=duplicate,
        sitting=Sitting.objects.create(test=test, classroom=classroom, phase="pre"),
        question=test.questions.create(form="B", number=1),
    )
    card, _other = map(current_card, twins)

    assert "Keep l33m" in merge()
    merge(outsider, keep=kept.pk)
    assert Learner.objects.count() == 2
    merge(keep=kept.pk)

    assert Learner.objects.get() == kept
    assert (kept.attempts.count(), Mastery.objects.get().attempts) == (2, 2)
    assert (kept.consents.count(), kept.quizzes.count(), kept.test_answers.count()) == (2, 1, 1)
    assert (kept.form_orders.get().first_form, current_card(kept)) == ("B", card)
    assert kept.memberships.count() == 2


@pytest.mark.parametrize(
    ("statuses", "cause"), [(["given", "declined"], "consent differs"), (["withdrawn"], "has withdrawn")]
)
def test_a_merge_never_overrides_a_refusal_of_consent(twins, merge, statuses, cause):
    for learner, status in zip(twins, statuses, strict=False):
        record_consent(learner, status, by=None)
    assert cause in merge(keep=twins[0].pk)
    assert Learner.objects.count() == 2


def test_two_who_sat_one_paper_test_are_not_merged(twins, merge, classroom):
    import_graph(b"id,name\na,Adding\n", b"prerequisite,concept\n")
    quiz = create_paper_test(classroom, "Sums", taken_on=classroom.today(), question_count=1, by=None)
    import_marks(quiz, b"learner,1\nconcept,a\nL33M,O\nl33m,X", by=None)
    assert "different marks in “Sums”" in merge(keep=twins[0].pk)
    assert classroom.attempts.count() == Learner.objects.count() == 2


def test_any_other_clash_is_named_and_changes_nothing(twins, merge):
    load("l33m,add,1")
    for learner in twins:
        learner.feedback.create(language="en")
    assert "records that one learner can have only once: feedback" in merge(keep=twins[0].pk)
    assert twins[1].attempts.count() == 1
