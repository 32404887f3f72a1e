from playwright.sync_api import expect


def test_what_is_typed_before_the_scripts_arrive_is_kept(devices):
    tablet, held, text = devices.team(1), [], "Typed on slow wifi"
    tablet.route("**/js/team/index*.js", lambda route: held.append(route))
    tablet.reload(wait_until="commit")
    box = tablet.locator("#prompt-text")
    box.fill(text)
    while not held:
        tablet.wait_for_timeout(50)

    held[0].continue_()
    tablet.wait_for_load_state()

    assert box.input_value() == text
    expect(tablet.locator("#composer [data-draft-saved]")).to_be_visible()
