from datetime import datetime, time, timedelta
from decimal import Decimal

import pytest

from agents.calls.actions.caps import set_daily_cap
from agents.calls.caps import usage_today
from agents.calls.ledger import CallFailed, OverCap, call_model
from agents.models import DailyCap, ModelCall, Purpose
from classroom.people.actions.classrooms import create_classroom
from tests.racing import race


def ask(classroom):
    return call_model(Purpose.LESSON_ANSWER, "잔반을 줄일 방법", classroom=classroom)


def cap(classroom, calls=1000, cost="20"):
    set_daily_cap(classroom, calls=calls, cost=Decimal(cost), by=None)


def test_a_call_over_the_cap_is_not_made_and_the_refusal_says_what_to_do(classroom, model):
    cap(classroom, calls=2)
    ask(classroom)
    model.will_reply("down", status=500)
    with pytest.raises(CallFailed):
        ask(classroom)
    with pytest.raises(OverCap, match=r"2 model calls.*midnight \(Asia/Seoul\).*classroom's page"):
        ask(classroom)
    assert len(model.requests) == ModelCall.objects.count() == 2

    assert ask(create_classroom("5-2")).reply
    cap(classroom, calls=3)
    assert ask(classroom).reply


def test_cost_is_capped_and_an_unknown_cost_counts_as_none(classroom, model, settings):
    cap(classroom, cost="0.12")
    ask(classroom)
    settings.MODEL_INPUT_PRICE = settings.MODEL_OUTPUT_PRICE = 1000
    assert "$0.00 of $0.12. Calls of unknown cost, counted as none: 1." in str(usage_today(classroom))
    assert ask(classroom).cost == Decimal("0.12")
    with pytest.raises(OverCap, match=r"cost cap of \$0.12"):
        ask(classroom)


def test_placeholders_are_neither_counted_nor_refused(classroom):
    cap(classroom, calls=0)
    assert "Placeholder" in ask(classroom).reply
    assert usage_today(classroom).calls == 0


@pytest.mark.parametrize("zone", ["Asia/Seoul", "America/Los_Angeles"])
def test_the_day_starts_at_the_classrooms_own_midnight(db, model, zone):
    classroom = create_classroom("5-3", time_zone=zone)
    ask(classroom)
    midnight = datetime.combine(classroom.today(), time.min, classroom.zone)
    ModelCall.objects.update(created_at=midnight)
    assert usage_today(classroom).calls == 1
    ModelCall.objects.update(created_at=midnight - timedelta(seconds=1))
    assert usage_today(classroom).calls == 0


def test_racing_calls_cannot_pass_the_cap(committing_db, classroom, model):
    cap(classroom, calls=4)
    ask(classroom)

    def attempt():
        try:
            return bool(ask(classroom))
        except OverCap:
            return False

    assert sum(race(*[attempt] * 10)) == 3
    assert len(model.requests) == 4


def test_the_home_page_warns_near_and_at_the_cap(classroom, teacher, model, client_for):
    client = client_for(teacher)
    cap(classroom, calls=5)
    for _call in range(3):
        ask(classroom)
    assert "daily cap" not in client.get("/admin/").text
    ask(classroom)
    assert "nearly used up. Used today: 4 of 5 calls" in client.get("/admin/").text
    ask(classroom)
    assert "reached its daily cap of 5 model calls" in client.get("/admin/").text


def test_a_model_without_prices_shows_no_cost_cap(classroom, teacher, model, client_for):
    client, url = client_for(teacher), f"/admin/classroom/classroom/{classroom.pk}/change/"
    cap(classroom, cost="17.25")
    page = client.get(url).text
    assert "Used today: 0 of 1000 calls. Cost is not capped" in page
    assert "17.25" not in page

    cap(classroom, cost="0")  # It stops every call, so she must be able to raise it.
    assert "daily_cap-0-cost" in client.get(url).text


def test_a_teacher_changes_the_default_cap_on_the_classrooms_page(
    classroom, teacher, model, settings, client_for
):
    settings.MODEL_INPUT_PRICE = settings.MODEL_OUTPUT_PRICE = 1
    client, url = client_for(teacher), f"/admin/classroom/classroom/{classroom.pk}/change/"
    page = client.get(url)
    assert "Used today: 0 of 1000 calls, $0.00 of $20.00." in page.text
    forms = [page.context["adminform"].form]
    for inline in page.context["inline_admin_formsets"]:
        forms += [inline.formset.management_form, *inline.formset]
    shown = {field.html_name: field.value() for form in forms for field in form if field.value() is not None}

    assert client.post(url, {**shown, "daily_cap-0-cost": "-1"}).status_code == 200
    assert client.post(url, shown).status_code == 302
    assert not DailyCap.objects.exists()
    assert client.post(url, {**shown, "daily_cap-0-calls": 50}).status_code == 302
    assert usage_today(classroom).cap.calls == 50
    event = classroom.events.get(kind="DAILY_CAP_CHANGED")
    assert (event.actor, event.data) == (f"user:{teacher.pk}", {"calls": 50, "cost": "20.00"})
