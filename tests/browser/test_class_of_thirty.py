"""The desk on a small phone, in a conversation for each of thirty learners."""

import json

import pytest
from playwright.sync_api import expect

from classroom.gate.actions.prompts import submit_prompt
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Course, User
from classroom.people.actions.cards import current_card
from classroom.people.actions.classrooms import create_classroom, ensure_learners
from tests.browser.accessibility import assert_accessible
from tests.browser.classrooms import PASSWORD, SignIns
from tests.browser.devices import Devices
from tests.browser.room import press, write_prompt
from tests.server import Server, run_command

SMALL_PHONE = {"width": 360, "height": 740}


def seed():
    """The first twenty learners are waiting. Returns everyone's card codes."""
    teacher = User.objects.create_user("teacher", password=PASSWORD, is_staff=True)
    classroom = create_classroom("5-1", teachers=[teacher], grace_seconds=5)
    learners = list(ensure_learners(classroom, [f"S{number}" for number in range(1, 31)]).values())
    lesson = Course.objects.create(title_ko="설득하는 글", owner=teacher).lessons.create(
        number=1, title_ko="주장", task_ko="주장을 써요.", is_conversation=True, is_individual=True
    )
    run = open_lesson(classroom, lesson, by=teacher)
    for learner in learners[:20]:
        submit_prompt(learner.solo_team, run, f"We need more shade, says {learner}.")
    return json.dumps([current_card(learner).printed_code for learner in learners])


@pytest.fixture
def room(chromium, empty_home, loopback_model, model_variables):
    seeded = run_command(empty_home, "shell", "--command", f"from {__name__} import seed; print(seed())")
    assert seeded.returncode == 0, seeded.stderr
    with Server(empty_home, **model_variables) as server:
        devices = Devices(chromium, server, SignIns("teacher", json.loads(seeded.stdout.splitlines()[-1])))
        yield devices
        assert devices.script_errors == []


def test_she_passes_those_she_has_seen_and_nothing_moves_under_her_finger(room, loopback_model):
    desk, tablet = room.desk(viewport=SMALL_PHONE), room.team(30, viewport=SMALL_PHONE)
    waiting, ticked = desk.locator("[data-count] b"), desk.locator("[form=several]:checked")

    def card(number):
        return desk.locator(f"[data-name=S{number}]")

    expect(waiting).to_have_text("20")
    expect(desk.get_by_text("S21, S22").first).to_be_hidden()
    desk.get_by_text("Nothing sent yet 10").click()
    expect(desk.get_by_text("S21, S22").first).to_be_visible()
    expect(desk.locator("#roll")).to_contain_text("Not connected 29")
    assert_accessible(desk)

    # A flagged message goes to the top, far above the one that she is reading.
    card(10).evaluate("card => card.scrollIntoView()")
    place = card(10).bounding_box()["y"]
    write_prompt(tablet, "Call me on 010-2345-6789")
    expect(desk.locator("#teams h3").first).to_have_text("S30")
    assert card(10).bounding_box()["y"] == pytest.approx(place, abs=1)
    expect(card(30).locator("[form=several]")).to_have_count(0)

    # Whose it is stays in view as long as its buttons do.
    card(10).get_by_role("button", name="Block").evaluate("button => button.scrollIntoView()")
    expect(card(10).locator("h3")).to_be_in_viewport(ratio=1)

    expect(card(11).locator("[data-seen]")).to_have_count(1)
    press(desk, "Tick those seen")
    expect(card(11).get_by_role("checkbox")).to_be_checked()
    expect(card(20).get_by_role("checkbox")).not_to_be_checked()
    count = ticked.count()
    desk.locator("[data-pass-ticked]").click()
    expect(desk.locator("#take-backs form")).to_contain_text([f"{count} passed"])
    press(desk, "Take back")
    expect(waiting).to_have_text("21")
    assert loopback_model.requests == []

    # The tablet changes hands, with words left in its box.
    card(30).get_by_text("Return it with a reason").click()
    card(30).get_by_label("Reason").fill("Leave your number out.")
    press(card(30), "Return")
    for number in (1, 2):
        card(number).get_by_role("checkbox").check()
    desk.locator("[data-pass-ticked]").click()
    expect(tablet.locator("#prompt-text")).to_have_value("Call me on 010-2345-6789")
    tablet.locator("#prompt-text").fill("My own secret draft")
    tablet.get_by_text("Change card").click()
    tablet.fill("#code", room.classroom.team_codes[0])
    press(tablet, "Enter")
    expect(tablet.get_by_text("Take only as much")).to_be_in_viewport()
    expect(tablet.locator("#prompt-text")).to_have_value("")
    expect(tablet.get_by_text("010-2345")).to_have_count(0)
    assert_accessible(tablet)

    expect(card(1).locator("summary").first).to_contain_text("AI: Take only as much")
    expect(card(1).get_by_role("button", name="Hide the answer")).to_be_hidden()
    card(1).locator("summary").first.click()
    press(card(1), "Hide the answer")
    expect(tablet.get_by_text("The teacher has hidden this answer.")).to_be_visible()
