from tests.browser.classrooms import PASSWORD

PHONE = {"width": 390, "height": 800}
TABLET = {"width": 820, "height": 1100}
SPEAK_WITH = """(voices) => {
    window.said = [];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    speechSynthesis.getVoices = () => voices;
    speechSynthesis.speak = ({ voice, text }) => said.push([voice.name, text]);
    speechSynthesis.dispatchEvent(new Event("voiceschanged"));
}"""


class Devices:
    """Browsers that share nothing, signed in the way people do it. `classroom` holds its sign-ins."""

    def __init__(self, chromium, server, classroom=None):
        self.chromium, self.server, self.classroom = chromium, server, classroom
        self.script_errors = []

    def open(self, path, viewport, locale="en"):
        page = self.chromium.new_context(
            base_url=self.server.url, viewport=viewport, locale=locale
        ).new_page()
        page.on("pageerror", lambda error: self.script_errors.append(error.message))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(path)
        return page

    def phone(self, username=None, viewport=PHONE, **options):
        """Of the classroom's teacher, or of an account whose password the server printed."""
        page = self.open("/admin/", viewport, **options)
        page.fill("[name=username]", username or self.classroom.teacher)
        page.fill("[name=password]", self.server.password_of(username) if username else PASSWORD)
        page.press("[name=password]", "Enter")
        page.wait_for_url("**/admin/")
        return page

    def desk(self, **options):
        page = self.phone(**options)
        page.locator("a.primary[href^='/admin/desk/']").first.click()
        page.wait_for_url("**/admin/desk/*/")
        return page

    def team(self, number, **options):
        return self.tablet(self.classroom.team_codes[number - 1], **options)

    def tablet(self, code, viewport=TABLET, **options):
        page = self.open("/", viewport, **options)
        page.fill("#code", code)
        page.press("#code", "Enter")
        page.locator("[data-live]").wait_for()
        page.wait_for_load_state()
        return page


def count_loads(*pages):
    """A list that grows whenever one of the pages navigates or reloads."""
    loads = []
    for page in pages:
        page.on("framenavigated", loads.append)
    return loads
