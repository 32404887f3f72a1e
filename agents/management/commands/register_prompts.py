from argparse import ArgumentParser
from typing import Any

from agents.calls.system_prompts import EDITABLE, own_prompt
from agents.observability import outbox
from agents.observability.jobs import copy_prompt
from core.errors import Refusal
from core.processes.commands import ProductCommand


class Command(ProductCommand):
    help = "Put the diagnosis and feedback prompts in Langfuse's registry, and start using its wordings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--replace", action="store_true", help="also where Langfuse has another wording in production"
        )

    def handle(self, **options: Any) -> None:
        if not outbox.is_configured():
            raise Refusal(outbox.how_to_configure())
        from agents.observability.client import connect

        with connect() as langfuse:
            for purpose in EDITABLE:
                ours, theirs = own_prompt(purpose).text, langfuse.prompt(purpose)
                if theirs and theirs.text.strip() == ours:
                    result = "already registered"
                elif theirs and not options["replace"]:
                    result = "differs from ours and is kept (--replace registers ours)"
                else:
                    theirs, result = langfuse.register(purpose, ours), "registered"
                copy_prompt(purpose, theirs)
                self.stdout.write(f"{purpose.registry_name} version {theirs.version}: {result}")
        outbox.queue_sync()
