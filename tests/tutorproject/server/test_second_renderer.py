import re
import sys
import time
from contextlib import contextmanager

import httpx2
import psutil
import pytest

from tests.server import Server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

TOKEN = re.compile(r'name="csrfmiddlewaretoken" value="(\w+)"')


@contextmanager
def tablet(server, language="en"):
    with server.browser(language) as device:
        device.get("/")
        device.post(
            "/", data={"code": server.codes("Team 1")[0], "csrfmiddlewaretoken": device.cookies["csrftoken"]}
        )
        yield device


def fetch(device, revision="old", **options):
    return device.get("/team/", headers={"X-Revision": revision}, follow_redirects=False, **options)


def renderers(server):
    children = psutil.Process(server.process.pid).children()
    return [
        child
        for child in children
        if child.status() != "zombie" and "core.processes.django_subprocess" in child.cmdline()
    ]


def database_is_open_in(process):
    return any(file.path.endswith(".sqlite3") for file in process.open_files())


def renderer_at_work(server, device):
    """It opens the database for its first fragment."""
    for _ in range(300):
        assert fetch(device).status_code == 200
        if found := [each for each in renderers(server) if database_is_open_in(each)]:
            return found[0]
        time.sleep(0.1)
    pytest.fail("The second renderer took no request.")


def test_its_fragments_are_the_servers_own_and_it_may_die_at_any_time(demo_home):
    with (
        Server(demo_home, "--demo", TUTORGATE_SECOND_RENDERER="always") as server,
        tablet(server) as first,
        tablet(server) as second,
        tablet(server, "ko") as korean,
    ):
        renderer = renderer_at_work(server, first)
        theirs = [fetch(device).text for device in (first, korean)]

        # Each device gets a token of its own, and loses its right as it would without the renderer.
        cookies = dict(second.cookies)
        others_token, own_token = (TOKEN.search(fetch(device).text)[1] for device in (first, second))
        assert second.post("/sign-out/", data={"csrfmiddlewaretoken": others_token}).status_code == 403
        assert second.post("/sign-out/", data={"csrfmiddlewaretoken": own_token}).is_success
        second.cookies = cookies
        assert not fetch(second).is_success

        renderer.suspend()
        with pytest.raises(httpx2.ReadTimeout):
            fetch(first, timeout=0.5)
        ours = [fetch(device).text for device in (first, korean)]
        assert [TOKEN.sub("", html) for html in ours] == [TOKEN.sub("", html) for html in theirs]
        assert ours[0] != ours[1]

        renderer.kill()
        successor = renderer_at_work(server, first)
        assert successor != renderer
        server.process.kill()
        for _ in range(100):
            if not successor.is_running() or successor.status() == "zombie":
                break
            time.sleep(0.1)
        else:
            pytest.fail("The renderer outlived the server.")
    assert "The second renderer has stopped" in server.log.read_text()
