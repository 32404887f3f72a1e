import pytest

from knowledge.library.actions import add_document
from knowledge.library.models import Library
from knowledge.library.savings.selectors import savings_documents


@pytest.fixture
def browser(client_for, teacher):
    return client_for(teacher)


def post(browser, paper, route, **form):
    return browser.post(f"/admin/savings/paper/{paper.pk}/{route}/", form, follow=True)


def test_the_page_shows_each_fact_beside_its_quote_and_how_it_is_understood(browser, otter):
    page = browser.get(f"/admin/savings/paper/{otter.pk}/change/").text

    assert "<blockquote>가입 대상: 만 14세 이상의 개인</blockquote>" in page
    assert "anyone, aged 14 or over" in page
    assert f"/library/documents/{otter.pk}/?quote=" in page


def test_she_corrects_adds_removes_and_restores(browser, otter):
    rate, who = (otter.facts.get(topic=topic) for topic in ("base_rate", "who"))
    post(browser, otter, "save", fact=rate.pk, text="", rate="2.75")
    post(browser, otter, "save", topic="tax", text="exempt")
    page = post(browser, otter, "remove", fact=who.pk).text
    changed = otter.facts.exclude(origin="read").values_list("topic", "origin")

    assert set(changed) == {("base_rate", "corrected"), ("tax", "added"), ("who", "removed")}
    assert "2.75%" in page
    post(browser, otter, "restore", fact=who.pk)
    assert otter.facts.get(topic="who").origin == "read"


def test_refused_words_stay_in_the_form_with_the_reason(browser, otter):
    response = post(browser, otter, "save", fact=otter.facts.get(topic="term").pk, text="한참 동안")

    assert response.status_code == 400
    assert "한참 동안</textarea>" in response.text
    assert "with its unit" in response.text
    assert otter.facts.get(topic="term").text == "12개월"


def test_she_rules_a_document_out_and_in_again(browser, library, otter):
    assert "Treat as savings terms" in post(browser, otter, "rule", is_savings="no").text
    assert savings_documents(library) == set()
    assert "3%" in post(browser, otter, "rule", is_savings="yes").text


def test_a_colleague_only_reads_and_no_fact_is_reached_through_another_library(
    client_for, library, classroom, outsider, otter, otter_text, read_in
):
    library.classrooms.add(classroom)
    classroom.teachers.add(outsider)
    hers = Library.objects.create(name="Hers", owner=outsider)
    paper = read_in(add_document(hers, "수달 적금.md", otter_text.encode())).paper
    colleague, fact = client_for(outsider), otter.facts.first()
    page = colleague.get(f"/admin/savings/paper/{otter.pk}/change/").text

    assert ("만 14세" in page, "Correct or remove" in page) == (True, False)
    assert post(colleague, otter, "remove", fact=fact.pk).status_code == 403
    assert post(colleague, paper, "remove", fact=fact.pk).status_code == 404
