"""A teacher's phone and three teams' tablets, with the moves that every lesson is made of."""

import re

from playwright.sync_api import expect

from tests.browser.devices import PHONE, TABLET

TEAMS = (1, 5, 6)  # The demo leaves these untouched.


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def write_prompt(tablet, text):
    tablet.locator("#prompt-text").fill(text)
    tablet.locator("#composer button").click()


def give_reason(form, tag, ending):
    """Three taps and some typing."""
    form.get_by_label(tag).check()
    form.get_by_label("Someone reading this would").check()
    form.page.keyboard.type(ending)
    press(form, "Return")


class Room:
    def __init__(self, devices):
        self.desk = devices.desk()
        self.tablets = [devices.team(number, viewport=PHONE if number == 6 else TABLET) for number in TEAMS]
        self.cards = [self.desk.locator(f"#team-{number}") for number in TEAMS]

    def open_lesson(self, number):
        press(self.desk, "Close the lesson")
        course = self.desk.locator("#choose div", has_text="Cutting school-lunch leftovers")
        course.get_by_role("button", name=re.compile(f"Lesson {number}:")).click()
        for tablet in self.tablets:
            expect(tablet.locator("#task h1")).to_contain_text(f"Lesson {number}:")

    def everyone_writes(self, text):
        for number, tablet in zip(TEAMS, self.tablets, strict=True):
            write_prompt(tablet, f"{text} ({number})")

    def pass_everyone(self):
        for card in self.cards:
            press(card, "Pass")
        for tablet in self.tablets:
            expect(tablet.locator(".timeline > li").last.locator(".prose").first).to_be_visible()


def mark_options(tablet, verdict):
    options = tablet.locator(".timeline > li").last.locator(".option")
    expect(options).to_have_count(5)
    for option in options.all():
        option.get_by_role("radio", name=verdict).check()
        option.get_by_label("Reason").fill("We talked it over.")
        press(option, "Save")
    expect(options.locator(".judgment")).to_have_count(5)


def reflect(tablet, text):
    tablet.locator("#reflection textarea").fill(text)
    press(tablet.locator("#reflection"), "Save")
    expect(tablet.locator("#reflection .judgment")).to_have_text(text)
