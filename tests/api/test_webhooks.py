import json
import re
import threading
import time
from contextlib import suppress
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from django.db import connection, transaction
from django.utils import timezone

from classroom import events
from classroom.events import Kind
from classroom.integrations.attention import notices
from classroom.integrations.models import Delivery, Webhook
from classroom.integrations.webhooks import actions, wire
from classroom.integrations.webhooks.jobs import LOG_KEPT_FOR
from classroom.people.actions.classrooms import create_classroom
from core.jobs import Lane, collecting_jobs, queue, run_due, runner
from core.jobs.models import Job
from research.consent.flows import flows_of

WEBHOOKS = "/admin/integrations/webhook/"
MANUAL = Path(__file__).parents[2] / "docs/api/webhooks.md"


class Receiver(BaseHTTPRequestHandler):
    """Answers with the status that its path names."""

    def do_POST(self):
        self.server.messages.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        if self.path == "/trickle":
            with suppress(OSError):
                for byte in b"HTTP/1.1 200 OK\r\nX: " + b"x" * 60 + b"\r\n\r\n":
                    self.wfile.write(bytes([byte]))
                    time.sleep(0.05)
        elif self.path != "/hang-up":
            self.wfile.write(f"HTTP/1.1 {self.path[1:]} X\r\nLocation: /200\r\n\r\n".encode())


@pytest.fixture
def receiver():
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.messages, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def hook(receiver, classroom):
    def add(path):
        url = f"{receiver.url}/{path}"
        return Webhook.objects.create(name="LMS", url=url, all_classrooms=True, all_kinds=True)

    return add


def pause(classroom):
    return events.record(classroom, Kind.SCREENS_PAUSED, None)


def let_time_pass():
    Delivery.objects.exclude(due_at=None).update(due_at=timezone.now())
    Job.objects.update(not_before=timezone.now())


def documented_check():
    code = re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.S)
    exec(code[1], names := {})
    return names["is_genuine"]


def test_an_administrator_chooses_what_is_sent_and_the_manuals_check_accepts_it(
    client_for, administrator, teacher, classroom, receiver, api, monkeypatch
):
    form = {"name": "LMS", "url": f"{receiver.url}/204", "is_active": "on"}
    form |= {"classrooms": classroom.pk, "kinds": "SCREENS_PAUSED"}
    browser = client_for(administrator)
    assert client_for(teacher).post(f"{WEBHOOKS}add/", form).status_code == 403
    with_password = receiver.url.replace("//", "//a:b@")
    for wrong in ({"url": "lms"}, {"url": with_password}, {"kinds": []}, {"all_classrooms": "on"}):
        assert browser.post(f"{WEBHOOKS}add/", form | wrong).context["adminform"].form.errors
    secret = re.search(r"whsec_[^<]+", browser.post(f"{WEBHOOKS}add/", form).text)[0]
    page = f"{WEBHOOKS}{Webhook.objects.get().pk}/"
    assert secret not in browser.get(f"{page}change/").text
    assert [flow.host for flow in flows_of(None) if flow.purpose == "webhook"] == [receiver.url[7:]]

    monkeypatch.setenv("HTTP_PROXY", receiver.url)  # A proxy would be asked for the whole URL, and garble it.
    pause(create_classroom("5-2", school=classroom.school, teachers=[]))
    events.record(classroom, Kind.SCREENS_RESUMED, None)
    with suppress(ZeroDivisionError), transaction.atomic():
        pause(classroom)
        raise ZeroDivisionError
    with collecting_jobs() as awaited:
        pause(classroom)
    run_due()
    [(headers, body)] = receiver.messages
    assert not awaited
    assert Delivery.objects.get().status == "delivered"
    assert json.loads(body)["data"] == api.get("/api/v1/events/").json()["results"][-1]
    is_genuine = documented_check()
    assert is_genuine(secret, headers, body)
    assert not is_genuine(secret, headers, body + b" ")

    assert client_for(teacher).post(f"{page}test/").status_code == 403
    replaced = re.search(r"whsec_[^<]+", browser.post(f"{page}new-secret/").text)[0]
    assert "TEST" in browser.post(f"{page}test/", follow=True).text
    run_due()
    assert [is_genuine(key, *receiver.messages[1]) for key in (secret, replaced)] == [False, True]


def test_a_failing_message_is_tried_for_days_under_one_id_and_can_be_sent_again(
    hook, classroom, receiver, administrator
):
    hook(500)
    pause(classroom)
    waits = []
    while run_due() and (delivery := Delivery.objects.get()).due_at:
        assert queue.open_jobs().get().not_before == delivery.due_at
        waits.append(delivery.due_at - delivery.tried_at)
        let_time_pass()
    assert waits == sorted(waits)
    assert sum(waits, timedelta()) > timedelta(days=2)
    assert (delivery.status, delivery.http_status, len(receiver.messages)) == ("failed", 500, 10)
    assert len(list(notices(administrator))) == 1

    Webhook.objects.update(url=f"{receiver.url}/200")
    actions.send_again(Delivery.objects.filter(status="failed"))
    run_due()
    assert Delivery.objects.get().status == "delivered"
    assert len({headers["webhook-id"] for headers, _body in receiver.messages}) == 1


@pytest.mark.parametrize(
    ("path", "fault"), [("307", "redirected"), ("trickle", "timeout"), ("hang-up", "unreachable")]
)
def test_a_bad_receiver_is_asked_once_and_its_fault_is_logged(hook, receiver, monkeypatch, path, fault):
    if path == "trickle":
        monkeypatch.setattr(wire, "TIMEOUT_SECONDS", 1)
    actions.send_test(hook(path))
    run_due()
    assert (*Delivery.objects.values_list("status", "fault").get(), len(receiver.messages)) == (
        "failed",
        fault,
        1,
    )


def test_a_slow_receiver_takes_one_thread_and_no_transaction(committing_db, hook, classroom, monkeypatch):
    slow, quick = hook(200), hook(200)
    pause(classroom)
    send, meanwhile = wire.send, []

    def send_slowly(delivery):
        assert not connection.in_atomic_block
        if not meanwhile:
            meanwhile.append(pause(classroom))
            run_due()  # What the lane's other threads do.
            meanwhile.extend(Delivery.objects.filter(status="delivered").values_list("webhook", flat=True))
        return send(delivery)

    monkeypatch.setattr(wire, "send", send_slowly)
    run_due()
    assert meanwhile[1:] in ([slow.pk] * 2, [quick.pk] * 2)
    assert Delivery.objects.filter(status="delivered", tries=1).count() == 4


def test_neither_crashes_nor_switching_off_lose_a_message(hook, classroom, receiver):
    webhook = hook(200)
    pause(classroom)
    Job.objects.update(claims=runner.MAX_CLAIMS)
    runner.run(queue.claim(Lane.WEBHOOKS))
    assert queue.open_jobs().count() == 1
    for is_active in (False, True):
        assert not receiver.messages
        webhook.is_active = is_active
        actions.save_webhook(webhook, ["is_active"])
        let_time_pass()
        run_due()
    assert len(receiver.messages) == 1

    Delivery.objects.update(tried_at=timezone.now() - LOG_KEPT_FOR)
    latest = pause(classroom)
    run_due()
    assert Delivery.objects.get().event == latest


def test_reloading_the_secret_page_changes_nothing(client_for, administrator):
    browser = client_for(administrator)
    form = {"name": "LMS", "url": "https://receiver.invalid/", "all_classrooms": "on", "all_kinds": "on"}
    for _load in range(2):
        browser.post(f"{WEBHOOKS}add/", form)
    page = f"{WEBHOOKS}{Webhook.objects.get().pk}/"
    form = dict(re.findall(r'name="(replacing)" value="(\w+)"', browser.get(f"{page}change/").text))
    shown = browser.post(f"{page}new-secret/", form).text
    browser.post(f"{page}new-secret/", form)
    assert Webhook.objects.get().secret in shown


def test_a_webhook_is_deleted_with_what_was_waiting(client_for, administrator, classroom, receiver):
    webhook = Webhook.objects.create(
        name="LMS", url=f"{receiver.url}/204", all_classrooms=True, all_kinds=True
    )
    pause(classroom)
    client_for(administrator).post(f"{WEBHOOKS}{webhook.pk}/delete/", {"post": "yes"})
    run_due()
    assert (Webhook.objects.count(), Delivery.objects.count(), receiver.messages) == (0, 0, [])
    assert set(Job.objects.filter(lane="webhooks").values_list("status", flat=True)) == {"done"}


def test_a_restored_copy_sends_nothing_and_says_so(
    hook, receiver, classroom, settings, administrator, client_for
):
    settings.IS_COPY, browser = True, client_for(administrator)
    assert "restored-copy" not in browser.get("/admin/").text
    hook(200)
    pause(classroom)
    run_due()
    assert (receiver.messages, "restored-copy" in browser.get("/admin/").text) == ([], True)

    settings.IS_COPY = False
    pause(classroom)
    run_due()
    assert len(receiver.messages) == 2
