import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from agents.models import ModelCall
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Classroom, School, User
from classroom.people.actions.accounts import create_teachers
from tests.model_server import RETURNED_MODEL

SETUP = "/admin/setup/"


@pytest.fixture
def browser(administrator, client_for):
    return client_for(administrator)


def ticks(browser):
    return {step.name: step.is_done for step in browser.get(SETUP).context["checklist"].steps}


def sign_in(username, password):
    browser = Client()
    return browser, browser.post("/admin/login/", {"username": username, "password": password}).status_code


def test_teachers_are_made_together_and_their_passwords_are_shown_once(browser):
    page = browser.post(f"{SETUP}teachers/", {"usernames": "kim, 이교사\r\n\r\npark ", "school": " 한빛초 "})
    sign_ins = page.context["sign_ins"]
    assert [name for name, _password in sign_ins] == ["kim", "이교사", "park"]
    assert "no-store" in page["Cache-Control"]
    sessions = [session.get_decoded() for session in Session.objects.all()]
    kept = f"{browser.cookies} {sessions} {browser.get(SETUP).text}"
    for name, password in sign_ins:
        assert password in page.text
        assert password not in kept
        assert sign_in(name, password)[1] == 302
    assert School.objects.get(name="한빛초").user_set.filter(is_superuser=False).count() == 3


@pytest.mark.parametrize(
    ("usernames", "cause"),
    [
        ("kim\nAdministrator", "taken: Administrator"),
        ("kim, KIM", "twice"),
        ("kim\nlee teacher", "cannot be a sign-in name"),
        (",", "between 1 and 50"),
        (",".join(f"t{number}" for number in range(51)), "between 1 and 50"),
    ],
)
def test_one_bad_name_makes_no_account(browser, usernames, cause):
    assert cause in browser.post(f"{SETUP}teachers/", {"usernames": usernames, "school": "한빛초"}).text
    assert (User.objects.count(), School.objects.count()) == (1, 0)


def test_a_teacher_ticks_her_own_steps_and_the_home_page_lets_go(administrator, lesson, outsider):
    [(name, password)] = create_teachers(["kim"], "한빛초", by=administrator)
    browser, _status = sign_in(name, password)
    assert ticks(browser) == {"password": False, "classroom": False, "cards": False, "desk": False}
    assert "Continue setting up" in browser.get("/admin/").text
    assert browser.post(f"{SETUP}teachers/", {"usernames": "lee", "school": "x"}).status_code == 403
    assert browser.post(f"{SETUP}model/").status_code == 403

    new = {"new_password1": "maple-river-41", "new_password2": "maple-river-41"}
    browser.post(f"{SETUP}password/", {"old_password": password, **new})
    form = {"name": "5-1", "team_count": 4, "teacher": outsider.pk}
    browser.post(f"{SETUP}classroom/", form)
    assert "already has a classroom" in browser.post(f"{SETUP}classroom/", form).text
    classroom = Classroom.objects.get()
    assert (classroom.teachers.get().username, classroom.school.name) == ("kim", "한빛초")
    browser.get(f"/admin/desk/{classroom.pk}/cards/")
    open_lesson(classroom, lesson, by=None)

    assert all(ticks(browser).values())
    home = browser.get("/admin/").text
    assert "Continue setting up" not in home
    assert SETUP in home


def test_with_no_model_the_page_leads_to_connecting_one(browser):
    page = browser.post(f"{SETUP}model/", follow=True).text
    assert "Connect a model" in page
    assert "nothing to test" in page
    assert not ModelCall.objects.exists()


def test_a_model_test_is_in_the_ledger_and_holds_for_that_model_only(browser, model, settings):
    assert f"{RETURNED_MODEL} answered in" in browser.post(f"{SETUP}model/", follow=True).text
    assert [call.purpose for call in ModelCall.objects.all()] == ["connection_test"] * len(model.requests)
    assert ticks(browser)["model"]
    settings.PROVIDERS["openai"]["model"] = "another"
    assert not ticks(browser)["model"]


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize(
    ("status", "fix"),
    [(401, "key was not accepted"), (404, "not found"), (429, "in a minute"), (503, "can reach")],
)
def test_a_failed_model_test_gives_the_cause_and_the_fix(browser, model, settings, provider, status, fix):
    settings.GENERATOR = provider
    model.will_reply("What the provider said", status=status)
    page = browser.post(f"{SETUP}model/", follow=True).text
    assert fix in page
    assert "What the provider said" in page
    assert not ticks(browser)["model"]


def test_a_reset_gives_a_new_password_and_lifts_the_lock_out(browser, teacher, outsider, client_for):
    signed_in, url = client_for(teacher), f"/admin/classroom/user/{teacher.pk}/reset-password/"
    assert [sign_in("teacher", "wrong")[1] for _try in range(10)][-1] == 429
    assert url in browser.get("/admin/classroom/user/").text
    assert browser.get(url).status_code == 405
    assert client_for(outsider).post(url).status_code == 403

    [(name, password)] = browser.post(url).context["sign_ins"]
    assert sign_in(name, password)[1] == 302
    assert signed_in.get("/admin/").status_code == 302


def test_a_password_that_the_administrator_types_lifts_the_lock_out_too(browser, teacher):
    assert [sign_in("teacher", "wrong")[1] for _try in range(10)][-1] == 429
    typed = {"password1": "maple-river-41", "password2": "maple-river-41", "usable_password": "true"}
    browser.post(f"/admin/classroom/user/{teacher.pk}/password/", typed)
    assert sign_in("teacher", "maple-river-41")[1] == 302


def test_a_researcher_is_not_asked_to_set_up_a_classroom(client_for, outsider):
    assert "Create your first classroom" in client_for(outsider).get("/admin/").text
    outsider.studies.create(name="Returns")
    page = client_for(outsider).get("/admin/")
    assert "Create your first classroom" not in page.text
    assert page.context["checklist"] is None
