from contextlib import suppress

import pytest

from agents import observability
from agents.calls.ledger import CallFailed, call_model
from agents.models import Purpose
from tests.langfuse_server import KEYS, LangfuseServer


@pytest.fixture(autouse=True)
def _no_langfuse(settings):
    settings.LANGFUSE = dict.fromkeys(settings.LANGFUSE, "")


@pytest.fixture
def langfuse(settings, _no_langfuse):
    server = LangfuseServer()
    settings.LANGFUSE = {"base_url": server.url, **KEYS}
    yield server
    server.close()


@pytest.fixture
def traced(classroom, model, settings):
    """Runs three steps, of which two call a model that costs $0.00014 a call, and returns their trace."""
    settings.MODEL_INPUT_PRICE, settings.MODEL_OUTPUT_PRICE = 1, 2

    def run(evidence="분수"):
        with observability.trace("tutor_pipeline", classroom=classroom, input={"evidence": evidence}) as run:
            with observability.step("run_bkt", input={"attempts": 4}) as step:
                step.output = {"p_know": 0.25}
            for name, purpose in [("diagnose", Purpose.DIAGNOSIS), ("recommend", Purpose.FEEDBACK)]:
                with observability.step(name, input=evidence) as step, suppress(CallFailed):
                    step.output = call_model(purpose, str(evidence), classroom=classroom).reply
            run.output = ["Practise halves."]
        return run.record

    return run
