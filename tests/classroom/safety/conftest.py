import pytest
from lxml import html

from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.models import Answer
from core.jobs import run_due
from tests.classroom.safety.texts import ORDINARY


@pytest.fixture
def desk(client_for, teacher, classroom):
    phone = client_for(teacher)
    return lambda path="", method="get", **data: getattr(phone, method)(
        f"/admin/desk/{classroom.pk}/{path}", data
    )


@pytest.fixture
def paper(desk):
    """The words of the portfolios, as they are printed."""

    def printed():
        page = html.fromstring(desk("portfolios/").text)
        for left_off in page.xpath("//form | //*[contains(@class, 'screen-only') or @id='alerts']"):
            left_off.drop_tree()
        return page.text_content()

    return printed


@pytest.fixture
def five_answers(model, teach, team, teacher):
    """The team has an answer to mark, in lesson 2."""
    review_prompt(submit_prompt(team, teach(2), ORDINARY), "pass", by=teacher)
    run_due()
    return Answer.objects.get()
