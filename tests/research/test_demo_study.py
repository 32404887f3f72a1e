from django.contrib.auth import authenticate
from django.urls import reverse

from classroom.models import Classroom, Study, User
from core.jobs import run_due
from research.analysis.summaries import summaries_by_arm
from research.coding.models import Sample
from research.coding.selectors.queues import queues_of
from research.fidelity.selectors import fidelity
from tutorproject.demo.study import seed_study_once, study_sign_ins


def test_the_demos_study_is_seeded_once_and_calls_no_model(db, model, rf, client_for, settings):
    settings.PASSWORD_HASHERS = [
        *settings.PASSWORD_HASHERS,
        "django.contrib.auth.hashers.PBKDF2PasswordHasher",
    ]
    seed_study_once()
    seed_study_once()
    run_due()
    assert model.requests == []
    study = Study.objects.get()
    assert all("(simulated)" in str(each) for each in [study, *Classroom.objects.all()])
    assert fidelity(study)["misses"] == ["model_asked_back_rate"]

    gain, before, after = summaries_by_arm(study)["measures"][:3]
    assert (gain["key"], gain["too_few_to_test"]) == ("test_gain", True)
    assert [len(arm["classrooms"]) for arm in gain["arms"]] == [2, 2]
    assert gain["difference"] == after["difference"] - before["difference"] != 0

    username, password = study_sign_ins()[0][1].split(" / ")
    researcher = authenticate(rf.get("/"), username=username, password=password)
    assert client_for(researcher).get(reverse("fidelity:arms", args=[study.pk])).status_code == 200
    for coder in study.coders.all():
        assert [(queue.kind, queue.rated) for queue in queues_of(coder)] == [("reason", 0)]


def test_an_older_demo_keeps_an_account_that_a_visitor_made(researcher):
    seed_study_once()
    assert (list(User.objects.all()), study_sign_ins()) == ([researcher], [])


def test_the_study_is_seeded_before_the_screening_models_have_arrived(db, unfetched_models):
    seed_study_once()
    assert Sample.objects.count() == 2
