"""From a pupil's mistake to her teacher's projector."""

import json

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.devices import Devices
from tests.browser.room import press
from tests.server import Server, run_command

MISTAKE = "fraction-added-denominators"
SET_UP = f"""
import json
from classroom.people.actions.cards import current_card
from classroom.people.actions.classrooms import create_classroom
from knowledge.curricula.actions.curricula import assign_curriculum, get_or_create_curriculum
from knowledge.items.mistakes import mistake_named
from knowledge.models import STARTER_CURRICULUM
from tracing.practice.actions.exercises import current_exercise

learner = create_classroom("5-1").learners.create(code="K7Q2")
assign_curriculum(learner.classroom, starter := get_or_create_curriculum(STARTER_CURRICULUM))
concept = starter.concepts.get(code="M5-13")
item = current_exercise(learner, focus=concept.pk).item
mistake = mistake_named(item, "{MISTAKE}")
print(json.dumps([current_card(learner).printed_code, mistake.answer, item.answer]))
"""


def test_mistake_reply_hint_right_answer_and_the_teachers_list(chromium, empty_home):
    set_up = run_command(empty_home, "shell", "--command", SET_UP)
    assert set_up.returncode == 0, set_up.stderr
    card, mistaken, right = json.loads(set_up.stdout.splitlines()[-1])
    with Server(empty_home) as server:
        devices = Devices(chromium, server)
        teacher, tablet = devices.phone("admin"), devices.tablet(card)
        teacher.goto("/admin/mastery/1/")
        teacher.get_by_role("link", name="Common mistakes").click()
        expect(teacher.get_by_text("No known mistakes")).to_be_visible()

        tablet.goto("/practice/")
        expect(tablet.locator(".example[open]")).to_be_visible()
        box = tablet.locator("input[name=answer]")
        box.fill(mistaken)
        press(tablet, "Check")
        expect(tablet.locator(".reply")).to_be_visible()
        expect(box).to_have_value(mistaken)

        box.fill(right)
        press(tablet, "Show a hint")
        expect(tablet.locator(".step-hint")).to_have_count(1)
        expect(box).to_have_value(right)
        assert_accessible(tablet)
        press(tablet, "Check")
        expect(tablet.get_by_text("You used a hint and worked it out")).to_be_visible()

        expect(teacher.locator(f"#mistake-{MISTAKE}")).to_contain_text("K7Q2")
        assert_accessible(tablet, teacher)
        teacher.get_by_role("link", name="Show on the projector").click()
        teacher.get_by_text("Show the solution").click()
        expect(teacher.locator("body")).not_to_contain_text("K7Q2")
        assert_accessible(teacher)
    assert devices.script_errors == []
