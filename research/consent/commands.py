from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from classroom.models import Learner, Study
from core.errors import Refusal
from core.jobs import finishing_jobs
from core.processes.commands import ProductCommand
from research.consent import receipts
from research.consent.actions import erasure


class ErasingCommand(ProductCommand):
    """Shows what would go, and erases it only when the confirmation is given."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--study", required=True, metavar="NAME")
        parser.add_argument(
            "--confirm", metavar="WORDS", help="Without this, only show what would be erased."
        )
        parser.add_argument("--json", action="store_true")

    def erase(self, study: Study, learner: Learner | None, options: dict[str, Any]) -> None:
        if options["confirm"] is None:
            result = receipts.preview(erasure.scope_of(study, learner))
            sections = receipts.preview_in_words(result)
            self.warn(
                f'Nothing was erased. To erase, add --confirm "{erasure.confirmation_for(study, learner)}".'
            )
        else:
            erasure.require_confirmation(options["confirm"], study, learner)
            with finishing_jobs():
                order = (
                    erasure.withdraw_learner(learner, by=None)
                    if learner
                    else erasure.erase_study(study, by=None)
                )
            order.refresh_from_db()
            if not order.finished_at:
                raise Refusal(_("The erasure was cut short. Run it again to finish it."))
            result, sections = order.receipt, receipts.receipt_in_words(order.receipt)
        if options["json"]:
            self.print_json({"erased": options["confirm"] is not None, **result})
        else:
            self.stdout.write(receipts.as_text(sections))
