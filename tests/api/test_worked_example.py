import re
import time
from functools import partial
from pathlib import Path

import httpx

from classroom.integrations.actions import issue_key
from core.jobs import run_due

MANUAL = Path(__file__).parents[2] / "docs/api/README.md"


def test_the_manuals_example_runs_as_written(client, teacher, monkeypatch):
    def serve(request):
        reply = client.generic(
            request.method, request.url.raw_path.decode(), request.content, headers=request.headers,
            content_type="application/json",
        )  # fmt: skip
        assert reply.status_code < 300, reply.text
        return httpx.Response(reply.status_code, headers=dict(reply.headers), content=reply.content)

    _key, secret = issue_key(
        "example", teacher, ["classrooms:write", "lessons:write", "learning:write", "events:read"]
    )
    monkeypatch.setenv("TUTORGATE_KEY", secret)
    monkeypatch.setenv("TUTORGATE_URL", "http://localhost")
    monkeypatch.setattr(httpx, "Client", partial(httpx.Client, transport=httpx.MockTransport(serve)))
    monkeypatch.setattr(time, "sleep", lambda seconds: run_due())

    exec(re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.S)[1], example := {})

    assert example["answer"]["text"]
    assert (example["mastery"]["learner_code"], example["mastery"]["attempts"]) == ("S01", 4)
    gate = [kind for kind in example["kinds"] if kind.startswith("PROMPT_")]
    assert gate == ["PROMPT_SUBMITTED", "PROMPT_RETURNED", "PROMPT_SUBMITTED", "PROMPT_PASSED"]
