from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.devices import Devices, count_loads
from tests.server import Server, run_command

# Cytoscape leaves its instance on the element that it draws in.
MAP = "document.querySelector('[data-canvas]')._cyreg.cy"


def test_the_mastery_pages_follow_new_answers_on_a_phone(chromium, empty_home):
    def run(command, *files):
        paths = [empty_home / f"{number}.csv" for number in range(len(files))]
        for path, text in zip(paths, files, strict=True):
            path.write_text(text)
        result = run_command(empty_home, *command.split(), *paths)
        assert result.returncode == 0, result.stderr

    answer = "import_attempts --classroom 5-1"
    with Server(empty_home) as server:
        run("import_graph", "id,name\na,Adding\nh,Halving", "prerequisite,concept\na,h")
        run(answer, "student,skill,correct\n" + "S1,a,0\nS2,a,0\nS1,h,0\n" * 10)
        devices = Devices(chromium, server)
        heat = devices.phone("admin")
        heat.click("a[href^='/admin/mastery/']")
        expect(heat.locator("[data-learner=S1] td[data-level=low]")).to_have_count(2)
        graph = heat.context.new_page()
        graph.goto(f"{heat.url}graph/")
        graph.get_by_label("Find a concept").fill("halv")
        graph.locator("[data-matches] button").click()
        expect(graph.locator("[data-before]")).to_contain_text("Adding Low")
        graph.get_by_label("Zoom in").click()
        view, loads = graph.evaluate(f"[{MAP}.zoom(), {MAP}.pan()]"), count_loads(heat, graph)

        run(answer, "student,skill,correct\n" + "S1,a,1\nS2,a,1\n" * 10)
        expect(heat.locator("td[data-level=high]")).to_have_count(2)
        expect(graph.locator("[data-before]")).to_contain_text("Adding High")
        assert graph.evaluate(f"{MAP}.nodes().map(node => node.data('level'))") == ["high", "low"]
        assert (graph.evaluate(f"[{MAP}.zoom(), {MAP}.pan()]"), loads) == (view, [])
        assert_accessible(heat, graph)

        heat.locator("[data-learner=S1] td a").first.click()
        heat.wait_for_function("window.Chart && Object.keys(Chart.instances).length === 2")
        assert_accessible(heat)
        for link, text in [
            ("Learning report", "Going strong"),
            ("Mastery", "S2"),
            ("Who needs help", "Halving"),
        ]:
            heat.locator(".tg a", has_text=link).first.click()
            expect(heat.locator("[data-live]")).to_contain_text(text)
            assert_accessible(heat)
    assert devices.script_errors == []
