import json

from playwright.sync_api import expect

from tests.agents.authoring.test_drafts import DRAFT
from tests.browser.accessibility import assert_accessible
from tests.browser.devices import PHONE

LAPTOP = {"width": 1366, "height": 768}


def test_a_teacher_writes_previews_tries_and_saves_a_lesson(devices, loopback_model):
    page = devices.phone(viewport=LAPTOP)
    page.goto("/admin/classroom/lesson/add/")
    conversation = page.locator("[name=is_conversation][value=True]")
    for style, is_conversation in [("direct", True), ("prompt_only", False), ("direct", True)]:
        page.check(f"[name=style][value={style}]")
        expect(conversation).to_be_checked(checked=is_conversation)
    page.fill("[name=title_ko]", "My own title")
    page.fill("[name=task_ko]", "Ring 010-1234-5678")
    expect(page.locator("#preview-task")).to_contain_text("Lesson 1: My own title")
    expect(page.locator("#id_task_ko_hint")).to_contain_text("a phone number")
    page.fill("[name=task_ko]", "Say what our school needs.")

    loopback_model.will_reply(json.dumps(DRAFT))
    page.click("#drafting summary")
    page.fill("#wish", "Persuasive writing")
    page.click("#draft-send")
    expect(page.locator("#preview-task")).to_contain_text(DRAFT["rubric"][0])
    expect(page.locator("[data-field=role] .drafted")).to_be_visible()
    page.click("#undo-draft")
    expect(page.locator("[name=title_ko]")).to_have_value("My own title")
    page.click("#redo-draft")

    page.check("[name=style][value=prompt_only]")
    expect(page.locator("#id_style_error")).to_contain_text("gets no role")
    page.check("[name=style][value=coach]")
    page.check("[name=gate][value=first]")
    page.click("#fold-documents summary")
    page.select_option("[name=library]", index=1)
    page.locator("#document-list .tick input").first.check()

    page.reload()
    expect(page.locator("#restored")).to_be_visible()
    expect(page.locator("[name=role]")).to_have_value(DRAFT["role"])
    expect(page.locator("#document-list .tick input").first).to_be_checked()
    expect(page.locator("#undo-draft")).to_be_visible()
    page.select_option("[name=library]", "")

    for message, reply in [("A longer break", "Why is that?"), ("We are tired", "Who might disagree?")]:
        loopback_model.will_reply(reply)
        page.fill("#trial-message", message)
        page.click("#trial-send")
        expect(page.locator("#trial")).to_contain_text(reply)
    expect(page.locator("#trial .stop")).to_contain_text(["wait at the gate", "straight to the AI"])
    system, *turns = (each["content"] for each in loopback_model.requests[-1]["messages"])
    assert DRAFT["role"] in system
    assert turns == ["A longer break", "Why is that?", "We are tired"]
    page.click("#fold-told summary")
    assert_accessible(page)
    page.set_viewport_size(PHONE)
    assert_accessible(page)

    page.click("#save")
    page.wait_for_url("**/change/")
    saved = page.url
    page.goto("/admin/classroom/lesson/add/")
    expect(page.locator("[name=title_ko]")).to_have_value("")
    page.goto(saved)
    page.click("#openings button")
    page.wait_for_url("**/admin/desk/*/")
    expect(devices.team(1).locator("#task")).to_contain_text(DRAFT["task"])
