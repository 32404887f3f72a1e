"""Heavy work that goes on throughout a lesson: a transformer in training, and imports beside it."""

import asyncio
import random
import subprocess
import threading
from collections import Counter
from collections.abc import Awaitable, Callable
from itertools import count
from pathlib import Path

import psutil
from django.db import connection
from simulate_answers import lines

from knowledge.models import Curriculum
from live_load.lesson import Round
from live_load.servers import MANAGE, stop
from live_load.texts import answer_to
from tracing.models import ModelVersion
from tracing.versions.actions.training import request_training

ANSWERS, DOCUMENTS, SECTIONS = 20_000, 5, 100
TRAINING_STARTS_WITHIN_SECONDS = 120


class Chores:
    """Training is queued as the admin queues it. Imports run as commands, so that the two overlap."""

    def __init__(self, home: Path) -> None:
        self.done, self.errors = Counter[str](), Counter[str]()
        self._home, self._answers = home, home / "answers.csv"
        self._stopping, self._is_training = threading.Event(), threading.Event()
        self._answers.write_text("".join(lines(ANSWERS)), encoding="utf-8")
        self._run("import_attempts", str(self._answers), "--classroom", "past", "--curriculum", "past")
        self.done.clear()

    async def during(self, play: Callable[[], Awaitable[Round]]) -> Round:
        training = asyncio.create_task(asyncio.to_thread(self._keep_training))
        if not await asyncio.to_thread(self._is_training.wait, TRAINING_STARTS_WITHIN_SECONDS):
            self.errors["training did not start"] += 1
        importing = asyncio.create_task(asyncio.to_thread(self._keep_importing))
        try:
            return await play()
        finally:
            self._stopping.set()
            await asyncio.gather(training, importing)

    def _keep_training(self) -> None:
        curriculum = Curriculum.objects.get(name="past")
        while not self._stopping.is_set():
            version, _job = request_training(curriculum, ModelVersion.Kind.TRANSFORMER)
            self.done["trainings begun"] += 1
            while version.status == ModelVersion.Status.TRAINING and not self._stopping.wait(0.5):
                version.refresh_from_db()
                if version.progress:
                    self._is_training.set()
            self.errors["training failed"] += version.status == ModelVersion.Status.FAILED
        connection.close()

    def _keep_importing(self) -> None:
        for number in count():
            if self._stopping.is_set():
                return
            self._run("import_documents", str(self._write_documents(number)), "--library", f"shelf {number}")
            self._run("import_attempts", str(self._answers), "--classroom", f"imported {number}")

    def _write_documents(self, number: int) -> Path:
        chance, words = random.Random(number), answer_to("").replace("*", "").split()
        folder = self._home / f"documents-{number}"
        folder.mkdir()
        for document in range(DOCUMENTS):
            sections = (f"## {n}\n\n{' '.join(chance.choices(words, k=120))}\n\n" for n in range(SECTIONS))
            (folder / f"{document}.md").write_text("".join(sections), encoding="utf-8")
        return folder

    def _run(self, command: str, *arguments: str) -> None:
        if self._stopping.is_set():
            return
        quiet = subprocess.DEVNULL
        process = psutil.Popen([*MANAGE, command, *arguments], stdout=quiet, stderr=quiet)
        self.done[f"{command} begun"] += 1
        while process.poll() is None:
            if self._stopping.wait(0.2):
                stop(process)
                return
        self.errors[f"{command} failed"] += bool(process.returncode)
