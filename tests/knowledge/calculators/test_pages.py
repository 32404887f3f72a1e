import pytest
from django.urls import reverse

from knowledge.calculators.models import TaxRule

SAVINGS = reverse("calculators:savings")
CASE = {"amount": "십만 원", "rate": "연 6%", "term": "1년"}


def in_english(client, url, query):
    return client.get(url, query, headers={"accept-language": "en"})


def test_teams_learners_and_teachers_get_the_result_and_nobody_else(client, client_for, team, teacher):
    for who in (team, team.classroom.learners.create(code="L1"), teacher):
        page = in_english(client_for(who), SAVINGS, CASE)
        for shown in ("Understood as: 100,000 won", "1,233,000 won", "an estimate"):
            assert shown in page.text
    assert [series.points[-1] for series in page.context["chart"].series] == [
        (12, 1_200_000),
        (12, 1_239_000),
        (12, 1_239_724),
    ]
    assert client.get(SAVINGS).url == reverse("sign-in")


def test_a_link_may_fill_in_part_of_the_form(client_for, team):
    page = client_for(team).get(SAVINGS, {"amount": "30만원"})
    assert 'value="30만원"' in page.text
    assert not page.context["form"].errors


def test_a_refusal_keeps_what_was_typed_as_text(client_for, team):
    page = in_english(client_for(team), SAVINGS, CASE | {"amount": "<b>1~2만원"})
    assert "“&lt;b&gt;1~2만원” is a range" in page.text
    assert 'value="연 6%"' in page.text


@pytest.mark.parametrize("language", ["ko", "en"])
def test_the_examples_of_other_sums_all_work(client_for, team, language):
    client, url, headers = client_for(team), reverse("calculators:arithmetic"), {"accept-language": language}
    examples = map(str, client.get(url, headers=headers).context["form"].EXAMPLES)
    assert all(client.get(url, {"sum": text}, headers=headers).context["calculation"] for text in examples)


def test_only_an_administrator_adds_tax_rates_and_only_possible_ones(client_for, teacher, administrator):
    url = reverse("admin:calculators_taxrule_add")
    row = {"tax": "general", "valid_from": "2090-01-01", "income_rate": 20, "local_rate": 10, "rural_rate": 0}
    assert client_for(teacher).post(url, row).status_code == 403
    assert client_for(administrator).post(url, row | {"income_rate": 95}).status_code == 200
    assert client_for(administrator).post(url, row).status_code == 302
    assert TaxRule.objects.filter(tax="general").count() == 2
