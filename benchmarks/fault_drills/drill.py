"""Lessons, each met by a few faults, then brought to rest and checked."""

import asyncio
import json
import signal
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from asgiref.sync import sync_to_async

from benchmarks.fault_drills import plants
from benchmarks.fault_drills.browser import Timers
from benchmarks.fault_drills.checks import CHECKS
from benchmarks.fault_drills.lesson import Lesson
from benchmarks.fault_drills.plan import BadProvider, Fault, Kill, Restart
from benchmarks.fault_drills.processes import Process
from benchmarks.fault_drills.provider import Provider
from benchmarks.fault_drills.report import LIMIT_SECONDS, Report
from benchmarks.fault_drills.services import Service, free_port
from benchmarks.fault_drills.tripwire import LANDING_FILE
from benchmarks.fault_drills.waiting import GaveUp, until
from benchmarks.fault_drills.watch import Watch


class Drill:
    """With services it runs the scaled mode, on two web processes and a worker."""

    def __init__(
        self, folder: Path, provider: Provider, services: dict[str, Service], report: Report, *, quick: bool
    ) -> None:
        self._folder, self._provider, self._services, self._report = folder, provider, services, report
        self._quick = quick
        ports = [free_port() for _ in range(2 if services else 1)]
        self._origins = [f"http://127.0.0.1:{port}" for port in ports]
        self._processes = [
            Process(f"web-{number}", folder, "serve", "--port", str(port))
            for number, port in enumerate(ports, start=1)
        ]
        if services:
            self._processes.append(Process("worker", folder, "worker", "--queues", "answers,model"))
        self._timers = Timers.of_the_scripts()
        if self._timers.longest_backoff >= LIMIT_SECONDS:
            report.breach(
                0, "pages", f"A page may wait {self._timers.longest_backoff} s before it asks again."
            )
        if quick:
            self._timers = replace(self._timers, poll=0.5, retry=0.5, resend=0.5)

    async def run(self, lessons: list[list[Fault]], random: Random, *, plant: bool) -> None:
        try:
            for process in self._processes:
                await process.start()
            for number, faults in enumerate(lessons, start=1):
                is_planted = plant and number == len(lessons)
                if not await self._teach(Lesson(number, Random(random.random())), faults, plant=is_planted):
                    break
        finally:
            for process in self._processes:
                process.stop()

    async def _teach(self, lesson: Lesson, faults: list[Fault], *, plant: bool) -> bool:
        """Whether the lesson reached its end."""
        self._lesson, self._watch = lesson, Watch(lesson)
        async with lesson.taught(self._origins, self._timers):
            watching = asyncio.create_task(self._watch.run())
            try:
                await until(lambda: lesson.witnessed.answers, "the lesson's first answer")
                for fault in faults:
                    await self._meet(fault)
                await self._come_to_rest()
            except GaveUp as error:
                self._report.breach(lesson.number, "stuck", str(error))
                await self._check()
                return False
            else:
                await self._check()
                self._report.count(lesson.witnessed)
                if plant:
                    await self._plant_breaches()
                    await self._check(planted=True)
                return True
            finally:
                watching.cancel()

    async def _meet(self, fault: Fault) -> None:
        match fault:
            case Kill():
                facts = await self._kill(fault)
            case Restart():
                facts = await self._restart(fault)
            case BadProvider():
                facts = await self._fail_calls(fault)
        recovered_at, watch = time.monotonic(), self._watch
        await watch.fresh_look()
        interrupted = watch.open_jobs
        await until(lambda: not interrupted & watch.open_jobs, f"the jobs that were open after {fault}")
        facts["jobs_seconds"] = round(time.monotonic() - recovered_at, 2)
        await self._see_news_arrive()
        facts["pages_seconds"] = round(watch.longest_wrong, 2)
        watch.longest_wrong = 0
        self._report.fault(self._lesson.number, facts, timed=not self._quick)

    async def _kill(self, kill: Kill) -> dict[str, Any]:
        kill.aim.set(self._folder)
        victim = await self._first_to_end(f"a process to reach {kill.aim}")
        landed = self._folder / LANDING_FILE
        landing = json.loads(landed.read_text()) if landed.exists() else {}
        if (victim.exit_code, victim.pid) != (-signal.SIGKILL, landing.get("pid")):
            raise GaveUp(f"{victim.name} ended by itself, with status {victim.exit_code}.")
        killed_at = time.monotonic()
        with self._watch.outage():
            await victim.start(cold=kill.cold)
        return {
            "fault": "kill",
            "process": victim.name,
            "stage": kill.aim.stage,
            "moment": kill.aim.moment,
            "stack": landing["stack"],
            "cold": kill.cold,
            "down_seconds": round(time.monotonic() - killed_at, 2),
        }

    async def _first_to_end(self, what: str) -> Process:
        def ended() -> list[Process]:
            return [process for process in self._processes if process.exit_code is not None]

        await until(ended, what)
        return ended()[0]

    async def _restart(self, restart: Restart) -> dict[str, Any]:
        await until(lambda: self._watch.open_jobs, "a job to be under way")
        service, crashed_at = self._services[restart.service], time.monotonic()
        with self._watch.outage():
            await asyncio.to_thread(service.crash)
            await asyncio.sleep(restart.down_seconds)
            await asyncio.to_thread(service.start)
        return {"fault": restart.service, "down_seconds": round(time.monotonic() - crashed_at, 2)}

    async def _fail_calls(self, fault: BadProvider) -> dict[str, Any]:
        """No outage for the pages: they must be right throughout."""
        self._provider.failures = list(fault.failures)
        await until(lambda: not self._provider.failures, f"the calls that meet {fault}")
        return {"fault": "provider", "failures": sorted(set(fault.failures)), "calls": len(fault.failures)}

    async def _see_news_arrive(self) -> None:
        """Catching up once is not enough, since a socket might have gone deaf. Each page must show news."""
        lesson, before = self._lesson, self._watch.stored

        def has_news(name: str) -> bool:
            return any(
                versions and versions[-1].number > len(before[team])
                for team, versions in lesson.shown[name].items()
            )

        await until(
            lambda: all(
                page.socket and not page.is_offline and has_news(name) for name, page in lesson.pages.items()
            ),
            "every page to reconnect and show a new prompt",
        )

    async def _come_to_rest(self) -> None:
        lesson, watch = self._lesson, self._watch
        lesson.takes_prompts = False
        await until(lambda: not lesson.sending, "the last prompts to be sent")
        await self._until_seen(
            lambda: (
                all(version.is_over for versions in watch.stored.values() for version in versions)
                and not (watch.open_jobs or watch.wrong_since)
            ),
            "the lesson to come to rest",
        )

    async def _until_seen(self, happened: Callable[[], object], what: str) -> None:
        await self._watch.fresh_look()
        await until(happened, what)

    async def _plant_breaches(self) -> None:
        lesson = self._lesson
        await sync_to_async(plants.answer_again)(lesson)
        await self._until_seen(lambda: not self._watch.wrong_since, "the second answer to be shown")
        await sync_to_async(plants.break_the_rest)(lesson)
        await asyncio.sleep(0 if self._quick else LIMIT_SECONDS + 1)
        await self._watch.fresh_look()

    async def _check(self, *, planted: bool = False) -> None:
        lesson, watch = self._lesson, self._watch
        found = await sync_to_async(lambda: {name: list(check(lesson)) for name, check in CHECKS.items()})()
        found["pages"] = [
            f"{name.capitalize()} is wrong about team {team}." for name, team in watch.wrong_since
        ]
        if watch.longest_wrong > LIMIT_SECONDS and not self._quick:
            found["pages"].append(f"A page was wrong for {watch.longest_wrong:.1f} s.")
        for name, sentences in found.items():
            for sentence in sentences:
                self._report.breach(lesson.number, name, sentence, planted=planted)
