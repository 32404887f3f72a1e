from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from tqdm import tqdm

from core.jobs import run_here
from core.jobs.models import Job
from core.processes.commands import ProductCommand
from core.tables import clean
from knowledge.models import Curriculum
from tracing.attempts.selectors import attempts_in
from tracing.models import ModelVersion
from tracing.versions.actions.training import TRAINING_JOB, request_training
from tracing.versions.evaluation import comparison_warning, score_warnings
from tracing.versions.selectors import versions_in_use


class Command(ProductCommand):
    help = "Train on the stored attempts and register a model version for each curriculum that has any."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--model", required=True, choices=[kind.value for kind in ModelVersion.TRAINED_KINDS]
        )
        parser.add_argument(
            "--preset", default="small", choices=ModelVersion.Preset.values, help="The transformer's size."
        )
        parser.add_argument("--curriculum", metavar="NAME", help="Train only this curriculum.")
        parser.add_argument("--seed", type=int, default=0)

    def handle(self, *, model: str, preset: str, curriculum: str | None, seed: int, **options: Any) -> None:
        for chosen in self._curricula(curriculum):
            # One left by a killed command would otherwise wait for a server, and block this one.
            for earlier in chosen.model_versions.filter(status=ModelVersion.Status.TRAINING):
                self.warn(f"Finishing {earlier} first.")
                self._follow(earlier, Job.objects.get(name=TRAINING_JOB, payload__version=earlier.pk))
            version, job = request_training(chosen, model, preset=preset, seed=seed)
            self._follow(version, job)
            self._report(version)

    def _follow(self, version: ModelVersion, job: Job) -> None:
        progress = ModelVersion.objects.filter(pk=version.pk).values_list("progress", flat=True)
        with tqdm(desc=str(version), total=100, unit="%", leave=False, disable=None) as bar:
            run_here(job, on_tick=lambda: bar.update(round(100 * progress.get()) - bar.n))
        version.refresh_from_db()

    def _report(self, version: ModelVersion) -> None:
        if version.status != ModelVersion.Status.READY:
            raise CommandError(f"{version} could not be trained: {version.problem}")
        comparisons = [
            comparison_warning(version, current) for current in versions_in_use(version.curriculum)
        ]
        for warning in filter(None, [*score_warnings(version), *comparisons]):
            self.warn(warning)
        score = "not scored" if version.held_out_auc is None else f"held-out AUC {version.held_out_auc:.3f}"
        self.stdout.write(
            f"{version.curriculum}: {version}, from {version.attempts} attempts; {score}."
            f" To use it: activate_tracing {version.pk} --classroom NAME"
        )

    def _curricula(self, name: str | None) -> list[Curriculum]:
        if name is None:
            found = [
                curriculum for curriculum in Curriculum.objects.all() if attempts_in(curriculum).exists()
            ]
            problem = "There are no attempts to train on; run import_attempts first."
        else:
            found = list(Curriculum.objects.filter(name=clean(name)))
            problem = f"There is no curriculum named “{name}”."
        if not found:
            raise CommandError(problem)
        return found
