from argparse import ArgumentParser
from typing import Any

from agents.feedback.actions import write_feedback
from agents.models import ConceptFeedback, Wording
from classroom.people.selectors import classroom_named
from core.errors import Refusal
from core.processes.commands import ProductCommand
from core.tables import clean


class Command(ProductCommand):
    help = "Write a learner's feedback, store it and print it, the most useful concept first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--classroom", required=True, metavar="NAME")
        parser.add_argument("--learner", required=True, metavar="CODE")
        parser.add_argument("--json", action="store_true", help="print the evidence too, as JSON")

    def handle(self, **options: Any) -> None:
        classroom, code = classroom_named(options["classroom"]), clean(options["learner"])
        if not (learner := classroom.learners.filter(code=code).first()):
            raise Refusal(f"The classroom “{classroom.name}” has no learner with the code “{code}”.")
        feedback = write_feedback(learner)
        rows = list(feedback.concepts.select_related("concept"))
        if not rows:
            self.warn("This learner has no answers yet.")
        replaced = [row for row in rows if row.fallback and row.wording == Wording.COMPOSER]
        for fallback in sorted({row.get_fallback_display() for row in replaced}):
            self.warn(f"Templates replaced some of the model's words. {fallback}.")
        if options["json"]:
            self.print_json(
                {
                    "opening": feedback.opening,
                    "mistake": feedback.mistake,
                    "next_step": feedback.next_step or None,
                    "concepts": [_as_json(row) for row in rows],
                }
            )
        else:
            if feedback.opening:
                self.stdout.write(feedback.opening)
            if mistake := feedback.mistake:
                self.stdout.write(f"  {' '.join(mistake['question'].split())} → {mistake['answer']}")
            for row in rows:
                self.stdout.write(f"{row.name} ({row.level}, P(know) {row.p_know:.2f})\n  {row.text}")


def _as_json(row: ConceptFeedback) -> dict[str, object]:
    return {
        "concept": row.concept.code,
        "level": row.level,
        "p_know": row.p_know,
        "p_learn": row.p_learn,
        "p_guess": row.p_guess,
        "p_slip": row.p_slip,
        "query": row.query or None,
        "related": [node["id"] for node in row.related],
        "text": row.text,
    }
