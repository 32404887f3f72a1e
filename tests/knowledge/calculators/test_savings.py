import json
from datetime import date
from fractions import Fraction
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import Refusal
from knowledge.calculators.actions import seed_tax_rules
from knowledge.calculators.interest import Plan
from knowledge.calculators.models import TaxRule
from knowledge.calculators.savings import calculate_savings

pytestmark = pytest.mark.usefixtures("db", "english")
CASE = {"kind": "deposit", "amount": "1000만원", "rate": "연 3.33%", "term": "1년"}


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(1, 10**10), st.integers(0, 3000), st.integers(1, 120), st.booleans(), st.booleans())
def test_the_formulas_agree_with_a_passbook_kept_month_by_month(
    amount, hundredths, months, monthly, compounds
):
    paid = earned = 0
    for month in range(months):
        paid += amount if monthly or month == 0 else 0
        earned += (paid + earned if compounds else paid) * Fraction(hundredths, 120_000)
    plan = Plan(amount, Fraction(hundredths, 100), months, monthly, compounds)
    assert (plan.principal, plan.interest) == (paid, int(earned))


@pytest.mark.parametrize(
    ("tax", "won"),
    [
        ("general", 46_620 + 4_660),
        ("exempt", 0),
        ("coop-1.4", 4_660),
        ("coop-5.9", 16_650 + 2_990),
        ("coop-9.5", 29_970 + 1_660),
    ],
)
def test_each_part_of_the_tax_is_cut_down_to_ten_won(tax, won):
    savings = calculate_savings(**CASE, tax=tax)
    assert (savings.interest, savings.tax, savings.payout) == (333_000, won, 10_333_000 - won)
    assert ("estimate" in savings.working[-1]) == (tax != "exempt")


def test_the_rates_in_force_on_the_day_apply_and_survive_seeding():
    TaxRule.objects.create(tax="general", valid_from=date(2090, 1, 1), income_rate=20)
    seed_tax_rules()
    assert calculate_savings(**CASE, on=date(2089, 12, 31)).tax == 51_280
    assert calculate_savings(**CASE, on=date(2090, 1, 1)).tax == 66_600
    with pytest.raises(Refusal, match="No rates are set"):
        calculate_savings(**CASE, on=date(1990, 1, 1))


def test_the_working_adds_up_the_months_of_each_installment():
    working = calculate_savings("installment", "10만원", "6%", "1년").working
    assert working[2].endswith("12 + 11 + … + 1 = 78")
    assert working[3].endswith("500 won × 78 = 39,000 won")


@pytest.mark.parametrize(
    "change",
    [
        {"amount": "0원"},
        {"amount": "9999조"},
        {"rate": "101%"},
        {"rate": Fraction(1, 3)},
        {"term": "0개월"},
        {"term": "101년"},
        {"kind": "loan"},
        {"tax": "low"},
    ],
)
def test_what_is_past_the_limits_is_refused(change):
    with pytest.raises(Refusal, match=r"must be|not one of"):
        calculate_savings(**CASE | change)


def run(**options):
    out = StringIO()
    call_command("calculate_savings", stdout=out, **options)
    return out.getvalue()


def test_the_command_prints_one_case():
    assert json.loads(run(**CASE, json=True)) == {
        "rate": "3.33",
        "amount": 10_000_000,
        "months": 12,
        "principal": 10_000_000,
        "interest": 333_000,
        "tax": 51_280,
        "payout": 10_281_720,
    }
    assert "10,281,720 won" in run(**CASE)
    with pytest.raises(CommandError, match="range"):
        run(**CASE | {"term": "1~2년"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_a_bad_line_gets_an_error_and_the_rest_go_on(tmp_path, encoding):
    cases = [
        CASE,
        [],
        {"kind": "deposit"},
        CASE | {"amount": True},
        CASE | {"amount": 1e7, "rate": 3.33, "term": 12},
    ]
    path = tmp_path / "cases.jsonl"
    path.write_bytes(
        "\r\n".join(["{oops", "", *(json.dumps(case, ensure_ascii=False) for case in cases)]).encode(encoding)
    )
    lines = [json.loads(line) for line in run(cases=path, json=True).splitlines()]
    assert ["error" in line for line in lines] == [True, False, True, True, True, False]
    assert lines[1] == lines[-1]
