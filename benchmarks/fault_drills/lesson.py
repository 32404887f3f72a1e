"""A simulated class. Its teams and its teacher act only on what their own pages show."""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from random import Random

from asgiref.sync import sync_to_async
from lxml.html import HtmlElement

from benchmarks.fault_drills import screens
from benchmarks.fault_drills.browser import Page, Timers
from benchmarks.fault_drills.screens import Screen
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Classroom, User
from classroom.models import Lesson as LessonPlan
from classroom.people.actions.cards import current_card
from classroom.people.actions.classrooms import create_classroom

TEAMS = 4
THINKING_SECONDS = (0.2, 1.0)
DECISIONS = {"pass": 6, "return": 1, "block": 1}
TEACHER, PASSWORD = "teacher", "a simulated teacher's password"
DESK = "the desk"


@dataclass
class Witnessed:
    """All that devices were told, kept outside the product."""

    # The text of each acknowledged prompt, and each acknowledged decision by its prompt's id.
    prompts: list[str] = field(default_factory=list)
    decisions: dict[int, str] = field(default_factory=dict)
    # Each answer that any page ever showed, by team and version.
    answers: dict[tuple[int, int], set[str]] = field(default_factory=lambda: defaultdict(set))
    # Prompts that were neither taken nor sent again, so that the team had to press the button anew.
    bounced: int = 0
    tried_again: int = 0


class Lesson:
    def __init__(self, number: int, random: Random) -> None:
        self.number = number
        self.witnessed = Witnessed()
        self.pages: dict[str, Page] = {}
        self.shown: dict[str, Screen] = {}
        self.takes_prompts = True
        # Teams whose prompt is on its way.
        self.sending: set[int] = set()
        self._random = random

    @asynccontextmanager
    async def taught(self, origins: Sequence[str], timers: Timers) -> AsyncIterator[None]:
        """The devices are spread over the origins, and each stays with its own."""
        self.classroom, tokens = await sync_to_async(self._set_up)()
        origin = itertools.cycle(origins)

        def page(name: str, read: Callable[[HtmlElement], Screen]) -> Page:
            self.pages[name] = Page(next(origin), timers, self._own_random(), partial(self._see, name, read))
            return self.pages[name]

        try:
            desk = page(DESK, screens.on_desk)
            await _sign_in(desk)
            await desk.open(f"/admin/desk/{self.classroom.pk}/")
            for team, token in tokens.items():
                await page(tablet_of(team), partial(screens.on_tablet, team)).open(f"/join/{token}/")
            async with asyncio.TaskGroup() as group:
                people = [group.create_task(self._teach(self._own_random()))]
                people += [group.create_task(self._work(team, self._own_random())) for team in tokens]
                yield
                for person in people:
                    person.cancel()
        finally:
            for each in self.pages.values():
                await each.close()

    def _own_random(self) -> Random:
        """Who acts first is up to the machine. It must not change what anyone else draws."""
        return Random(self._random.random())

    def _set_up(self) -> tuple[Classroom, dict[int, str]]:
        teacher = User.objects.filter(username=TEACHER).first()
        teacher = teacher or User.objects.create_user(TEACHER, password=PASSWORD, is_staff=True)
        # Without a grace period a decision takes effect in its request; with one, in a job.
        classroom = create_classroom(
            f"Drill {self.number}", teachers=[teacher], team_count=TEAMS, grace_seconds=(self.number - 1) % 2
        )
        open_lesson(classroom, LessonPlan.objects.get(course__slug="open-practice"), by=teacher)
        return classroom, {team.number: current_card(team).token for team in classroom.teams.all()}

    def _see(self, name: str, read: Callable[[HtmlElement], Screen], region: HtmlElement) -> None:
        self.shown[name] = read(region)
        for team, versions in self.shown[name].items():
            for version in versions:
                if version.answer and version.is_over:
                    self.witnessed.answers[team, version.number].add(version.answer)

    async def _work(self, team: int, random: Random) -> None:
        page, drafts = self.pages[tablet_of(team)], itertools.count(1)
        while True:
            await asyncio.sleep(random.uniform(*THINKING_SECONDS))
            if try_again := page.region.xpath(".//form[contains(@action, '/retry/')]"):
                if await page.send(try_again[0]):
                    self.witnessed.tried_again += 1
            elif self.takes_prompts and all(each.is_over for each in self.shown[tablet_of(team)][team]):
                await self._submit(team, key=f"{team}-{next(drafts)}")

    async def _submit(self, team: int, key: str) -> None:
        page, text = self.pages[tablet_of(team)], f"잔반 줄이는 방법 알려 줘. ({key})"
        self.sending.add(team)
        if await page.send(page.region.get_element_by_id("composer"), text=text, request_key=key):
            self.witnessed.prompts.append(text)
        else:
            self.witnessed.bounced += 1
        self.sending.remove(team)

    async def _teach(self, random: Random) -> None:
        desk = self.pages[DESK]
        while True:
            await asyncio.sleep(random.uniform(*THINKING_SECONDS) / TEAMS)
            if (card := desk.region.find(".//*[@data-waiting]")) is None:
                continue
            prompt = int(card.get("data-waiting"))
            [decision] = random.choices(list(DECISIONS), list(DECISIONS.values()))
            form, grounds = card.get_element_by_id(f"pass-{prompt}"), {}
            if decision == "return":
                form = card.get_element_by_id(f"return-{prompt}")
                tag = form.find(".//*[@name='tags']").get("value")
                grounds = {"tags": tag, "reason": "누구에게 알려 줄지 읽는 사람은 모를 거예요."}
            if await desk.send(form, decision=decision, **grounds):
                self.witnessed.decisions[prompt] = decision


def tablet_of(team: int) -> str:
    return f"team {team}'s tablet"


async def _sign_in(page: Page) -> None:
    await page.client.get("/admin/login/")
    token = page.client.cookies["csrftoken"]
    await page.client.post(
        "/admin/login/", data={"username": TEACHER, "password": PASSWORD, "csrfmiddlewaretoken": token}
    )
