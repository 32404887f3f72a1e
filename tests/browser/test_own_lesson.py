"""From an empty server with no model to two learners' gated conversations, all through the browser."""

import json
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from classroom.models import User
from classroom.people.actions.cards import current_card
from classroom.people.actions.classrooms import create_classroom, ensure_learners
from tests.browser.accessibility import assert_accessible
from tests.browser.classrooms import PASSWORD, SignIns
from tests.browser.devices import Devices
from tests.browser.room import press, write_prompt
from tests.server import Server, run_command

TASK, ROLE = "학교에 바라는 것을 근거와 함께 주장해요.", "너는 토론 코치야."
MESSAGES = {
    "S1": ["쉬는 시간을 늘려야 해요.", "화장실에 다녀오면 끝나요.", "5분만 더 있으면 돼요."],
    "S2": ["운동장에 그늘이 필요해요.", "여름에는 너무 뜨거워요.", "나무를 심으면 돼요."],
}


def seed():
    teacher = User.objects.create_user("teacher", password=PASSWORD, is_staff=True)
    classroom = create_classroom("5-1", teachers=[teacher], grace_seconds=0)
    learners = ensure_learners(classroom, MESSAGES).values()
    return json.dumps([current_card(learner).printed_code for learner in learners])


def asking_back(message):
    return f"“{message}” 왜 그런지 더 자세히 알려 줄래요?"


def connect(page, model):
    page.get_by_role("link", name="No model is connected").click()
    page.get_by_label("Provider").select_option("compatible")
    page.get_by_label("Server address").fill(f"{model.url}/v1")
    page.get_by_label("Model", exact=True).fill("loopback")
    press(page, "Test and connect")
    expect(page.locator("#in-use")).to_be_visible()


def write_and_open_a_coaching_lesson(page):
    page.goto("/admin/classroom/lesson/add/")
    page.fill("[name=title_ko]", "설득하는 글")
    page.fill("[name=task_ko]", TASK)
    for name, value in {"style": "coach", "is_individual": True, "is_conversation": True}.items():
        page.check(f"[name={name}][value={value}]")
    page.click("#fold-brief summary")
    page.fill("[name=role]", ROLE)
    page.click("#save")
    page.click("#openings button")
    page.wait_for_url("**/admin/desk/*/")


def test_two_learners_each_hold_a_gated_conversation(chromium, empty_home, loopback_model):
    seeded = run_command(empty_home, "shell", "--command", f"from {__name__} import seed; print(seed())")
    assert seeded.returncode == 0, seeded.stderr
    with Server(empty_home) as server:
        devices = Devices(chromium, server, SignIns("teacher", json.loads(seeded.stdout.splitlines()[-1])))
        connect(devices.phone("admin"), loopback_model)
        loopback_model.requests.clear()
        loopback_model.respond = lambda body: asking_back(body["messages"][-1]["content"])
        desk = devices.phone()
        write_and_open_a_coaching_lesson(desk)
        tablets = {code: devices.team(number) for number, code in enumerate(MESSAGES, start=1)}

        for turn in range(3):
            for code, tablet in tablets.items():
                write_prompt(tablet, MESSAGES[code][turn])
            expect(desk.locator("[data-count] b")).to_have_text("2")
            assert len(loopback_model.requests) == 2 * turn
            for code, tablet in tablets.items():
                press(desk.locator(f"[data-name={code}]"), "Pass")
                expect(tablet.get_by_text(asking_back(MESSAGES[code][turn]))).to_be_visible()
        expect(tablets["S2"].locator("main")).not_to_contain_text(MESSAGES["S1"][0])
        assert_accessible(tablets["S1"])
    assert devices.script_errors == []

    with closing(sqlite3.connect(empty_home / "tutorgate.sqlite3")) as database:
        rows = database.execute(
            "SELECT messages FROM agents_modelcall WHERE purpose = 'own_lesson' ORDER BY id"
        )
        ledger = [json.loads(messages) for (messages,) in rows]
    assert ledger == [request["messages"] for request in loopback_model.requests]
    for (one, two, three), sent in zip(MESSAGES.values(), ledger[-2:], strict=True):
        system, *spoken = (message["content"] for message in sent)
        assert TASK in system
        assert ROLE in system
        assert spoken == [one, asking_back(one), two, asking_back(two), three]
