import json

import pytest
from django.core.management import call_command

URL = "/api/v1/calculators"
CASE = {"kind": "installment", "amount": "30만원", "rate": "연 3.5%", "term": "1년"}


@pytest.fixture
def api(api_for, teacher):
    return api_for(teacher, "tools:read")


def test_savings_are_those_of_the_command_as_text_or_as_numbers(api, capsys):
    call_command("calculate_savings", "--json", **CASE)
    printed = json.loads(capsys.readouterr().out)
    assert printed["interest"] == 68_250
    for case in (CASE, {**CASE, "amount": 300_000, "rate": 3.5, "term": 12}):
        assert api.post(f"{URL}/savings/", case).json() == printed
    for wrong in ({"amount": True}, {"amount": 1e300}, {"term": 1.5}, {"rate": "많이"}, {"tax": "none"}):
        assert api.post(f"{URL}/savings/", {**CASE, **wrong}).status_code == 400


def test_a_sum_is_exact_or_refused(api):
    assert api.post(f"{URL}/arithmetic/", {"expression": "1/3 + 1/4"}).json()["value"] == "7/12"
    assert api.post(f"{URL}/arithmetic/", {"expression": "1 ÷ 0"}).json()["error"]["code"] == "refused"
