import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils import translation

from agents.assistant.actions import accept_question
from agents.assistant.desk import Desk
from agents.assistant.language import language_of
from agents.assistant.memory import Memory
from agents.assistant.respond import respond
from classroom.labelling import screen
from classroom.management.commands.label_texts import read_lines
from core.commands import ProductCommand
from core.errors import Refusal
from knowledge.library.models import Library
from knowledge.library.selectors import existing_library


class Command(ProductCommand):
    help = "Answer questions from a library's documents, with citations. Each is a fresh conversation."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("question", nargs="?")
        parser.add_argument("--library", required=True, help="The library's name.")
        parser.add_argument("--questions", type=Path, help="A JSON object with `question` on each line.")
        parser.add_argument("--json", action="store_true", help="Print a JSON object for each question.")

    def handle(self, *args: Any, question: str | None, questions: Path | None, **options: Any) -> None:
        if (question is None) == (questions is None):
            raise CommandError("Give either a question or --questions FILE.")
        library = existing_library(options["library"])
        results = self.answer_file(library, questions) if questions else [answer(library, question or "")]
        for result in results:
            if options["json"]:
                self.print_json(result)
            else:
                self.print_plainly(result)

    def answer_file(self, library: Library, file: Path) -> Iterator[dict[str, Any]]:
        """A bad line gets a line with `error`, so that the answers still line up with their questions."""
        answered = 0
        for number, raw in enumerate(read_lines(file), start=1):
            if line := raw.decode().replace("\ufeff", "").strip():
                try:
                    yield answer(library, question_in(line))
                    answered += 1
                except Refusal as refusal:
                    error = f"Line {number} of {file.name}: {refusal}"
                    self.warn(error)
                    yield {
                        "answer": "",
                        "answerable": False,
                        "sources": [],
                        "passages": [],
                        "documents": [],
                        "error": error,
                    }
        if not answered:
            raise CommandError(f"{file.name} holds no question.")

    def print_plainly(self, result: dict[str, Any]) -> None:
        self.stdout.write(result["answer"])
        for number, source in enumerate(result["sources"], start=1):
            place = f"page {source['page']}" if source["page"] else f"paragraph {source['paragraph']}"
            self.stdout.write(f"  [{number}] {source['file']}, {place}")
        self.stdout.write("")


def question_in(line: str) -> str:
    try:
        question = json.loads(line, strict=False)["question"]
    except (ValueError, RecursionError, LookupError, TypeError):
        question = None
    if not isinstance(question, str):
        raise Refusal('Write a JSON object on one line, like {"question": "…"}.')
    return question


def answer(library: Library, question: str) -> dict[str, Any]:
    question = accept_question(question)
    desk = Desk(library, is_private=screen(question).is_flagged)
    with translation.override(language_of(question, default="en")):
        reply, focus = respond(desk, question, Memory())
    return {
        "answer": reply.text,
        "answerable": reply.answerable,
        "sources": [
            {key: getattr(source, key) for key in ("file", "page", "quote", "heading", "paragraph")}
            for source in reply.sources
        ],
        "passages": [{"file": hit.file, "page": hit.page} for hit in focus.findings.hits],
        "documents": focus.findings.documents,
    }
