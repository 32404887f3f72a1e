import json
import time
from contextlib import closing
from pathlib import Path

import httpx2
import psycopg
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.cluster import Cluster
from tests.model_server import ModelServer
from tests.waiting import until

pytestmark = pytest.mark.database

OPEN_A_LESSON = """
import json
from classroom.people.actions.cards import current_card
from classroom.people.actions.classrooms import create_classroom
from classroom.lessons.actions.runs import open_lesson
teacher = User.objects.get()
room = create_classroom("5-1", school=School.objects.create(name="S"), teachers=[teacher], grace_seconds=0)
run = open_lesson(room, Lesson.objects.get(course__slug="open-practice"), by=teacher)
print(json.dumps([room.pk, run.pk, current_card(room.teams.get(number=1)).token]))
"""
ADD_A_TRACING_JOB = """
INSERT INTO core_job (name, lane, payload, status, claims, error, not_before, created_at)
VALUES ('tracing.forget_inferences', 'tracing', '{"inference": 1}', 'queued', 0, '', now(), now())
RETURNING id
"""
IS_DONE = "SELECT 1 FROM core_job WHERE id = %s AND status = 'done'"
PROMPT, ANSWER = "How can our class leave less food?", "Serve smaller portions first."


class Device(httpx2.Client):
    def post_form(self, url, **fields):
        assert self.post(url, data={**fields, "csrfmiddlewaretoken": self.cookies["csrftoken"]}).is_success

    def socket(self, server, path):
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        url = f"ws://127.0.0.1:{server.port}{path}"
        return connect(url, origin=server.url, additional_headers={"Cookie": cookie}, proxy=None)

    def follow(self, socket, url, *, until):
        """Fetch only when the socket says so, as the page does."""
        while True:
            socket.recv(timeout=20)
            if until in (fragment := self.get(url, headers={"X-Revision": "old"}).text):
                return fragment


def test_a_lesson_crosses_two_web_processes_and_outlives_its_worker(redis_url, database_url, tmp_path):
    model = ModelServer()
    model.respond = lambda body: ANSWER
    provider = {"GENERATOR": "openai", "OPENAI_MODEL": "loopback", "OPENAI_BASE_URL": f"{model.url}/v1"}
    with (
        closing(model),
        Cluster(tmp_path, database_url, redis_url, **provider) as cluster,
        Device(follow_redirects=True, trust_env=False, timeout=30) as teacher,
        Device(follow_redirects=True, trust_env=False, timeout=30) as team,
    ):
        # All three start on an empty database, and with no secret key yet.
        [first, second], [worker] = cluster.start(workers=["answers"])
        assert first.password_of("admin") == second.password_of("admin")
        room, run, token = json.loads(cluster.command("shell", "-v0", "-c", OPEN_A_LESSON).stdout)
        desk = f"/admin/desk/{room}/"
        teacher.get(f"{first.url}/admin/login/")
        teacher.post_form(
            f"{first.url}/admin/login/?next={desk}", username="admin", password=first.password_of("admin")
        )
        team.get(f"{second.url}/join/{token}/")

        with (
            teacher.socket(first, f"/live/desk/{room}/") as board,
            team.socket(second, "/live/card/") as tablet,
        ):
            team.post_form(f"{second.url}/team/lessons/{run}/prompts/", text=PROMPT, request_key="once")
            teacher.follow(board, first.url + desk, until=PROMPT)

            model.answering.clear()
            teacher.post_form(f"{first.url}{desk}prompts/1/review/", decision="pass")
            deadline = time.monotonic() + 20
            while not model.requests:
                assert time.monotonic() < deadline, worker.log.read_text()
                time.sleep(0.05)
            worker.process.kill()
            model.answering.set()
            successor = cluster.worker("answers,tracing")
            assert team.follow(tablet, f"{second.url}/team/", until=ANSWER).count(ANSWER) == 1
            assert len(model.requests) == 2

            team.post_form(f"{first.url}/sign-out/")
            with pytest.raises(ConnectionClosed):
                list(iter(lambda: tablet.recv(timeout=20), None))

        # A job with no message, on a lane that the worker leaves to a child process.
        with psycopg.connect(database_url, autocommit=True) as database:
            [job] = database.execute(ADD_A_TRACING_JOB).fetchone()
            until(lambda: database.execute(IS_DONE, [job]).fetchone())

        for each in (first, second, successor):
            assert "libtorch" not in Path(f"/proc/{each.process.pid}/maps").read_text()
    assert successor.process.returncode == 0
    assert first.log.read_text() == ""
