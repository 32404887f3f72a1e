from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible


def test_a_roster_is_chosen_once_and_saved_as_it_was_previewed(devices, tmp_path):
    page, file = devices.phone(), tmp_path / "roster.csv"
    page.goto("/admin/roster/")
    page.select_option("[name=classroom]", index=1)

    def preview(text):
        file.write_text(text, encoding="cp949")
        page.set_input_files("[name=file]", file)
        expect(page.locator("#outcome")).to_be_hidden()
        page.get_by_role("button", name="Preview").click()

    preview("코드,조\n007,파랑\n")
    expect(page.locator("#outcome")).to_contain_text("Line 2: A team is a number")
    preview("코드,이름,조\n007,김민준,2\n")
    expect(page.locator("#outcome td")).to_have_text(["007", "2", "New"])
    expect(page.locator("#outcome .tag")).to_have_text("이름")
    assert_accessible(page)

    file.write_text("code\nCHANGED\n")
    page.get_by_role("button", name="Save").click()

    expect(page.get_by_text("Learners: 1 new")).to_be_visible()
    expect(page.get_by_role("link", name="007")).to_be_visible()
