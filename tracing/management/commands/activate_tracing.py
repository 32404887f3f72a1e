from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from classroom.people.selectors import classroom_named
from core.jobs import finishing_jobs
from core.processes.commands import ProductCommand
from tracing.models import ModelVersion
from tracing.versions.actions.activation import request_activation
from tracing.versions.evaluation import comparison_warning
from tracing.versions.selectors import version_for

AUTOMATIC = "automatic"


class Command(ProductCommand):
    help = "Make a model version the one that a classroom uses, or roll back to an earlier one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("number", metavar="VERSION", help=f"A version's number, or `{AUTOMATIC}`.")
        parser.add_argument("--classroom", required=True, metavar="NAME")

    def handle(self, *, number: str, **options: Any) -> None:
        classroom, version = classroom_named(options["classroom"]), None
        if number != AUTOMATIC:
            version = ModelVersion.objects.filter(pk=number).first() if number.isdecimal() else None
            if version is None:
                raise CommandError(f"There is no model version {number}.")
            if warning := comparison_warning(version, version_for(classroom)):
                self.warn(warning)
        with finishing_jobs():
            request_activation(classroom, version, by=None)
        self.stdout.write(f"{classroom} uses {version_for(classroom) or 'the default parameters'}.")
