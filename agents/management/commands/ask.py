import json
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils import translation

from agents.assistant.actions.conversations import accept_question
from agents.assistant.agent import Exchange
from agents.assistant.inquiry import Inquiry
from agents.assistant.jobs import HISTORY_TURNS
from agents.assistant.language import language_of
from agents.assistant.memory import Memory
from agents.assistant.respond import may_not_be_sent, respond
from agents.calls.profiles import default_profile
from core.errors import Refusal
from core.jobs import finishing_jobs
from core.language import SCREENING_ROLES, Role
from core.processes.commands import ProductCommand
from core.text.json_lines import numbered_lines
from knowledge.library.models import Library
from knowledge.library.selectors import existing_library
from knowledge.library.vectors.actions import queue_missing_vectors

NO_ANSWER: dict[str, Any] = {
    "answer": "",
    "answerable": False,
    "sources": [],
    "passages": [],
    "documents": [],
}


class Command(ProductCommand):
    help = "Answer questions from a library's documents, with citations."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("question", nargs="?")
        parser.add_argument("--library", required=True, help="The library's name.")
        parser.add_argument(
            "--questions",
            type=Path,
            help="A JSON object with `question` on each line, and `conversation` to join lines into one.",
        )
        parser.add_argument("--json", action="store_true", help="Print a JSON object for each question.")

    def handle(self, *args: Any, question: str | None, questions: Path | None, **options: Any) -> None:
        if (question is None) == (questions is None):
            raise CommandError("Give either a question or --questions FILE.")
        library = existing_library(options["library"])
        self.prepare(library)
        results = (
            self.answer_file(library, questions) if questions else [Conversation(library).ask(question or "")]
        )
        for result in results:
            if options["json"]:
                self.print_json(result)
            else:
                self.print_plainly(result)

    def prepare(self, library: Library) -> None:
        checking = [] if default_profile().is_placeholder else [Role.SUPPORT, *SCREENING_ROLES]
        self.try_fetching_reading_models(Role.RELEVANCE, Role.EMBEDDING, *checking)
        with finishing_jobs():
            queue_missing_vectors(library)

    def answer_file(self, library: Library, file: Path) -> Iterator[dict[str, Any]]:
        """A bad line gets a line with `error`, so that the answers still line up with their questions."""
        conversations: dict[str, Conversation] = defaultdict(partial(Conversation, library))
        answered = 0
        for number, line in numbered_lines(file):
            try:
                question, name = parse_line(line)
                yield (conversations[name] if name else Conversation(library)).ask(question)
                answered += 1
            except Refusal as refusal:
                error = f"Line {number} of {file.name}: {refusal}"
                self.warn(error)
                yield NO_ANSWER | {"error": error}
        if not answered:
            raise CommandError(f"{file.name} holds no question.")

    def print_plainly(self, result: dict[str, Any]) -> None:
        self.stdout.write(result["answer"])
        for number, source in enumerate(result["sources"], start=1):
            place = f"page {source['page']}" if source["page"] else f"paragraph {source['paragraph']}"
            self.stdout.write(f"  [{number}] {source['file']}, {place}")
        self.stdout.write("")


def parse_line(line: str) -> tuple[str, str]:
    """The question, and the name of its conversation if it has one."""
    try:
        given = json.loads(line, strict=False)
        question, name = given["question"], given.get("conversation")
    except (ValueError, RecursionError, LookupError, TypeError):
        question = name = None
    if not isinstance(question, str):
        raise Refusal('Write a JSON object on one line, like {"question": "…"}.')
    return question, "" if name is None else str(name)


@dataclass
class Conversation:
    library: Library
    language: str = "en"
    memory: Memory = field(default_factory=Memory)
    history: list[Exchange] = field(default_factory=list)

    def ask(self, question: str) -> dict[str, Any]:
        question = accept_question(question)
        inquiry = Inquiry(self.library, is_private=may_not_be_sent(question))
        self.language = language_of(question, default=self.language)
        with translation.override(self.language):
            reply, focus = respond(inquiry, question, self.memory, self.history[-HISTORY_TURNS:])
        self.memory = reply.memory
        if not inquiry.is_private:
            self.history.append(Exchange(None, question, reply.text))
        listed = [each.documents[0] for each in reply.memory.listed] if reply.memory.wish else []
        documents = self.library.documents.in_bulk(listed)
        return {
            "answer": reply.text,
            "answerable": reply.answerable,
            "sources": [
                {key: getattr(source, key) for key in ("file", "page", "quote", "heading", "paragraph")}
                for source in reply.sources
            ],
            "passages": [{"file": hit.file, "page": hit.page} for hit in focus.findings.hits],
            "documents": list(
                dict.fromkeys(
                    [*(documents[pk].name for pk in listed if pk in documents), *focus.findings.documents]
                )
            ),
        }
