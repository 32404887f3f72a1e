import pytest
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone

from classroom.gate.actions.prompts import submit_prompt
from classroom.models import Alert
from classroom.safety.actions.flags import acknowledge_alert
from core.jobs import run_due
from core.jobs.models import Job
from tests.classroom.safety.texts import DISTRESS
from tutorproject.server.mail_settings import mail_settings


@pytest.fixture
def outbox(settings, classroom, teacher, client_for, mailoutbox):
    settings.EMAIL_URL, settings.PUBLIC_URL = "smtp://127.0.0.1", "http://testserver"
    assert "Give your e-mail address" in client_for(teacher).get("/admin/").text
    client_for(teacher).post("/admin/alert-address/", {"email": "teacher@school.test"})
    return mailoutbox


def let_time_pass():
    Job.objects.update(not_before=timezone.now())
    run_due()


def test_with_no_page_open_one_message_goes_at_once_with_no_pupils_words(outbox, teams, run, classroom):
    for team in teams[:2]:
        submit_prompt(team, run, DISTRESS)
    run_due()
    let_time_pass()
    (message,) = outbox
    assert message.to == ["teacher@school.test"]
    assert f"http://testserver/admin/desk/{classroom.pk}/flags/" in message.body
    assert not any(word in message.subject + message.body for word in DISTRESS.split())


@pytest.mark.parametrize("is_seen", [True, False])
def test_with_a_page_open_she_has_time_to_see_it(outbox, team, run, teacher, desk, is_seen):
    desk()
    submit_prompt(team, run, DISTRESS)
    run_due()
    assert outbox == []
    if is_seen:
        acknowledge_alert(Alert.objects.get(), by=teacher)
    let_time_pass()
    assert len(outbox) == (not is_seen)


def test_it_is_sent_once_the_mail_server_is_back(outbox, team, run, monkeypatch):
    def refuse(*_message):
        raise ConnectionRefusedError

    submit_prompt(team, run, DISTRESS)
    with monkeypatch.context() as outage:
        outage.setattr("classroom.safety.actions.mail.send_mail", refuse)
        run_due()
    assert outbox == []
    let_time_pass()
    assert len(outbox) == 1


def test_the_address_gives_the_server_its_usual_port_and_the_sender():
    found = mail_settings("smtp+tls://office@school.test:p%2Fw@mail.school.test", sender="")
    assert (found["EMAIL_PORT"], found["EMAIL_USE_TLS"], found["EMAIL_HOST_PASSWORD"]) == (587, True, "p/w")
    assert found["DEFAULT_FROM_EMAIL"] == "office@school.test"


@pytest.mark.parametrize(
    "url", ["mail.school.test", "smtp://me:hunter/2@mail.school.test", "https://me:hunter@x"]
)
def test_a_wrong_address_is_refused_without_repeating_its_password(url):
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL must look like") as refusal:
        mail_settings(url, sender="office@school.test")
    assert "hunter" not in str(refusal.value)
