"""Time and memory: of an import, one question, one claim, and a whole class asking at once."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import psutil
from django.conf import settings

from agents.assistant.actions.conversations import ask, start_thread
from agents.assistant.grounding import is_supported
from agents.management.commands.ask import Conversation
from agents.models import Turn
from benchmarks.library_runs.baseline import plain_bm25
from benchmarks.library_runs.shelving import imported, read_cases
from classroom.models import Learner, User
from classroom.people.actions.classrooms import create_classroom
from core.jobs.worker import Worker
from core.language import Reader, client
from knowledge.library.finding import sources_of
from knowledge.library.models import Library
from knowledge.library.search.shelf import Shelf

AT_ONCE = 30


def measure(folder: Path, file: Path) -> None:
    start = time.perf_counter()
    library = imported(folder)
    entries = Shelf(sources_of(library)).entries
    print(f"Import, with vectors for {len(entries)} excerpts: {time.perf_counter() - start:.0f} s")
    client.stop(settings.READING_MODELS)

    questions = [case["question"] for case in read_cases(file)][:100]
    report("A question", lambda question: Conversation(library).ask(question), questions)
    report("BM25's ranking alone", plain_bm25([entry.text for entry in entries]), questions)
    sentences = [entry.excerpt.reading for entry in entries[:: len(entries) // 30 or 1]]
    report("A claim", lambda each: is_supported(Reader(settings.READING_MODELS), each, each), sentences)
    ask_at_once(library, questions[:AT_ONCE])
    [reading] = [each for each in psutil.Process().children() if "core.language.process" in each.cmdline()]
    print(f"The reading process, with all three models: {reading.memory_info().rss / 2**20:.0f} MB")


def report(name: str, work: Callable[[str], object], texts: Sequence[str]) -> None:
    times = []
    for text in texts:
        start = time.perf_counter()
        work(text)
        times.append((time.perf_counter() - start) * 1000)
    middle, high = np.percentile(times[1:], [50, 95])
    print(f"{name}: first {times[0]:.0f} ms, then median {middle:.0f} ms, p95 {high:.0f} ms")


def ask_at_once(library: Library, questions: Sequence[str]) -> None:
    classroom = create_classroom("benchmark", school=None, teachers=[User.objects.create_user("teacher")])
    library.classrooms.add(classroom)
    for code, question in enumerate(questions):
        ask(
            start_thread(library, learner=Learner.objects.create(classroom=classroom, code=f"L{code}")),
            question,
        )
    worker, start = Worker({"model": settings.JOB_THREADS["model"]}), time.perf_counter()
    worker.start()
    while Turn.objects.filter(state=Turn.State.WAITING).exists():
        time.sleep(0.05)
    seconds = time.perf_counter() - start
    worker.stop()
    finished = list(
        Turn.objects.filter(state=Turn.State.READY).order_by("finished_at").values_list("pk", flat=True)
    )
    overtaken = max(place - sorted(finished).index(pk) for place, pk in enumerate(finished))
    print(f"{len(questions)} at once: {len(finished)} answered in {seconds:.1f} s")
    print(f"  None was overtaken by more than {overtaken}.")
