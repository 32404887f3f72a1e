"""From a school with no answers to feedback, in one sitting."""

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.devices import PHONE, Devices, count_loads
from tests.browser.room import press
from tests.server import Server, run_command

GOAL = "Multiplying tens by a one-digit number"
PREREQUISITE = "Times tables revision"


def test_card_practice_heat_map_feedback(chromium, empty_home):
    with Server(empty_home) as server:
        devices = Devices(chromium, server)
        teacher = devices.phone("admin")
        code, card = set_up_a_class(teacher)
        # Under BKT's defaults three mistakes are low, whatever weights are shipped.
        assert run_command(empty_home, "activate_tracing", "automatic", "--classroom", "5-1").returncode == 0
        tablet = devices.tablet(card, viewport=PHONE)
        loads = count_loads(teacher)

        tablet.get_by_role("link", name="Start practising").click()
        assert_accessible(tablet)
        for _ in range(3):
            expect(tablet.locator("h1:visible")).to_have_text(GOAL)
            press(tablet, "I don't know yet")
            press(tablet, "Next question")
        row = teacher.locator(f"[data-learner={code}]")
        expect(row.locator("td[data-level=low]")).to_have_count(1)

        expect(tablet.locator("h1:visible")).to_have_text(PREREQUISITE)
        tablet.get_by_label("Your answer").fill("1,000")
        press(tablet, "Check")
        expect(tablet.get_by_text("try once more")).to_be_visible()
        press(tablet, "I don't know yet")
        expect(tablet.get_by_text("Here is how it goes")).to_be_visible()
        assert_accessible(tablet)
        expect(row.locator("td[data-level=unknown]").first).to_be_visible()
        assert loads == []

        tablet.get_by_role("link", name="My learning").click()
        press(tablet, "Get my feedback")
        advice = tablet.locator("#opening")
        expect(advice).to_contain_text("이번 주에 4문제를 풀었어요")  # In the classroom's language.
        advice.locator("a[href^='/practice/?concept=']").first.click()
        expect(tablet.locator("h1:visible")).to_have_text(PREREQUISITE)

        type_in_a_paper_test(teacher)
        expect(row.locator("td[data-level=high]")).to_have_count(1)
    assert devices.script_errors == []


def set_up_a_class(teacher):
    """Ends on the heat map, and returns the first learner's code and card."""
    teacher.goto("/admin/classroom/classroom/add/")
    teacher.fill("[name=name]", "5-1")
    teacher.fill("[name=new_learners]", "2")
    teacher.click("[name=_save]")
    teacher.get_by_role("link", name="Sign-in cards").click()
    card = teacher.locator(".sign-in-card", has_text="Learner").first
    found = card.locator("h2").inner_text().split()[-1], card.locator(".code").inner_text()

    teacher.goto("/admin/quizzes/1/")
    teacher.get_by_role("link", name="Choose what to practise").click()
    teacher.get_by_label("Type to search").fill("multiplying tens")
    teacher.get_by_label(GOAL).check()
    assert_accessible(teacher)
    press(teacher, "Save")
    teacher.locator(".tabs").get_by_role("link", name="Mastery").click()
    teacher.wait_for_load_state()
    return found


def type_in_a_paper_test(teacher):
    teacher.goto("/admin/quizzes/1/paper/")
    teacher.get_by_label("Title").fill("Rounding")
    teacher.get_by_label("Number of questions").fill("10")
    press(teacher, "Save")
    for number in range(1, 11):
        teacher.get_by_label(f"Question {number}", exact=True).fill("Rounding to the nearest")
    teacher.get_by_label("Kind of question 2").select_option(label="Four choices")
    teacher.locator(".marks input").first.focus()
    teacher.keyboard.type("ooooooooo1xx ")
    assert_accessible(teacher)
    press(teacher, "Save")
    expect(teacher.get_by_text("Mastery is up to date")).to_be_visible()
    teacher.locator(".tabs").get_by_role("link", name="Mastery").click()
