from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from classroom.people.selectors import classroom_named
from core.jobs import finishing_jobs
from core.processes.commands import ProductCommand
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Curriculum
from tracing.models import ModelVersion
from tracing.versions.actions.activation import request_activation
from tracing.versions.actions.choices import automatic_version, pretrained_version
from tracing.versions.evaluation import comparison_warning
from tracing.versions.selectors import version_for

AUTOMATIC, PRETRAINED = "automatic", "pretrained"


class Command(ProductCommand):
    help = "Make a model version the one that a classroom uses, or roll back to an earlier one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "number",
            metavar="VERSION",
            help=f"A version's number, `{AUTOMATIC}` for the newest automatic fit, or `{PRETRAINED}`.",
        )
        parser.add_argument("--classroom", required=True, metavar="NAME")

    def handle(self, *, number: str, **options: Any) -> None:
        classroom = classroom_named(options["classroom"])
        version = _version_named(number, curriculum_of(classroom))
        if warning := comparison_warning(version, version_for(classroom)):
            self.warn(warning)
        with finishing_jobs():
            request_activation(classroom, version, by=None)
        self.stdout.write(f"{classroom} uses {version_for(classroom)}.")


def _version_named(name: str, curriculum: Curriculum) -> ModelVersion:
    if name == AUTOMATIC:
        return automatic_version(curriculum)
    if name == PRETRAINED:
        return pretrained_version(curriculum)
    if name.isdecimal() and (version := ModelVersion.objects.filter(pk=name).first()):
        return version
    raise CommandError(f"There is no model version {name}.")
