import time
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
from django.conf import settings
from django.core.management.base import CommandError
from tqdm import tqdm

from core.processes.commands import ProductCommand
from core.tables import read_file, write_csv
from tracing.attempts.files import AttemptRow, read_attempts
from tracing.attempts.files.reading import some_of
from tracing.bkt import Answers, ClassicBKT, Model, Trace, model_class, scores
from tracing.bkt.interface import Integers
from tracing.bkt.leakage import REPEATS_THAT_MATTER, repeated_share
from tracing.bkt.transformer import BKTransformer
from tracing.models import ModelVersion
from tracing.versions.actions.training import MAX_SEED

MAX_THREADS = 256


class Log(NamedTuple):
    answers: Answers
    file_order: Integers  # Where each of the file's rows stands in `answers`.


class Command(ProductCommand):
    help = "Score a model's predictions of a file of answers, after fitting it to another. Nothing is stored."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        table = "A table with student,skill,correct[,item,timestamp]."
        untrained = "Without it, the pretrained transformer or classic BKT's defaults are scored."
        parser.add_argument("--train", type=Path, metavar="FILE", help=f"{table} {untrained}")
        parser.add_argument("--test", required=True, type=Path, metavar="FILE", help=table)
        parser.add_argument(
            "--model", required=True, choices=[each.value for each in ModelVersion.TRAINED_KINDS]
        )
        parser.add_argument("--preset", choices=ModelVersion.Preset.values, help="The transformer's size.")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--threads", type=int, metavar="N", help="By default, one for each core.")
        parser.add_argument("--predictions", type=Path, metavar="OUT", help="A CSV with a row per test row.")
        parser.add_argument("--json", action="store_true", help="Print the scores as JSON.")

    def handle(
        self, *args: Any, train: Path | None, test: Path, predictions: Path | None, **options: Any
    ) -> None:
        _check_options(train=train, **options)
        if predictions:
            _check_output(predictions, inputs=(train, test) if train else (test,))
        training = self._read(train, may_skip=True).answers if train else None
        answers, file_order = self._read(test, may_skip=not predictions)

        model, seconds = self._timed_fit(training, **options) if training else (_untrained(**options), 0.0)
        if train and (unseen := model.unseen_skills(answers)):
            examples = some_of(unseen)
            self.warn(f"Skills that are not in {train.name} run on the defaults ({len(unseen)}): {examples}")
        trace = model.trace(answers)
        if predictions:
            _write(predictions, trace, file_order)

        auc, rmse = (
            scores.auc(answers.correct, trace.p_correct),
            scores.rmse(answers.correct, trace.p_correct),
        )
        if auc is None:
            self.warn(f"There is no AUC, because every answer in {test.name} has the same result.")
        if options["json"]:
            self.print_json(
                {
                    "auc": auc,
                    "rmse": rmse,
                    "fit_seconds": round(seconds, 3),
                    "parameters": model.parameter_count,
                }
            )
        else:
            shown = "undefined" if auc is None else f"{auc:.4f}"
            fit = (
                f"{model.parameter_count:,} parameters fitted in {seconds:.2f} s"
                if train
                else "nothing was fitted"
            )
            self.stdout.write(f"AUC {shown}, RMSE {rmse:.4f} on {len(answers):,} answers; {fit}.")

    def _timed_fit(self, answers: Answers, **options: Any) -> tuple[Model, float]:
        started = time.perf_counter()
        _prepare(**options)
        loaded = time.perf_counter()
        model = _fit(answers, **options)
        seconds = time.perf_counter() - loaded
        if options["verbosity"]:
            note = f"The fit's time leaves out {loaded - started:.1f} s of loading and compiling code."
            self.stderr.write(note, style_func=str)
        return model, seconds

    def _read(self, path: Path, *, may_skip: bool) -> Log:
        file = read_attempts(read_file(path), name=path.name, zone=ZoneInfo(settings.TIME_ZONE))
        if not file.rows:
            raise CommandError(f"{path.name}: No row has a skill.")
        if file.skipped and not may_skip:
            raise CommandError(
                f"{path.name}: Rows with no skill ({file.skipped}) can get no prediction; remove them first."
            )
        if file.skipped:
            self.warn(f"{path.name}: Rows with no skill were skipped ({file.skipped}).")
        log = _in_time_order(file.rows)
        if (share := repeated_share(log.answers)) >= REPEATS_THAT_MATTER:
            self.warn(
                f"{path.name}: About {share:.0%} of the rows repeat one answer under several skills, which"
                " inflates the score of a model that reads across skills."
            )
        return log


def _check_options(
    *, train: Path | None, model: str, preset: str | None, seed: int, threads: int | None, **_: Any
) -> None:
    if preset and model != ModelVersion.Kind.TRANSFORMER:
        raise CommandError("Only the transformer has presets.")
    if preset and not train and preset != ModelVersion.Preset.SMALL:
        raise CommandError(f"The pretrained transformer is small; the {preset} preset needs --train.")
    if not 0 <= seed <= MAX_SEED:
        raise CommandError(f"The seed must be between 0 and {MAX_SEED}.")
    if threads is not None and not 1 <= threads <= MAX_THREADS:
        raise CommandError(f"The number of threads must be between 1 and {MAX_THREADS}.")


def _check_output(path: Path, inputs: tuple[Path, ...]) -> None:
    """Called before the fit, which can take minutes."""
    try:
        if path.is_dir() or not path.parent.is_dir():
            raise CommandError(f"Cannot write {path}: name a file in a folder that exists.")
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise CommandError(f"The predictions would overwrite {path}; name another file.")
    except OSError as error:
        raise CommandError(f"Cannot use {error.filename}: {error.strerror}.") from None


def _in_time_order(rows: list[AttemptRow]) -> Log:
    """As in an import, answers without a time come last, and ties keep the file's order."""
    order = np.argsort([row.time.timestamp() if row.time else np.inf for row in rows], kind="stable")
    lines, students, skills, correct, items, *_ = zip(*(rows[index] for index in order.tolist()), strict=True)
    return Log(Answers.from_columns(students, skills, correct, items), np.lexsort((order, lines)))


def _prepare(*, model: str, **_: Any) -> None:
    """Load the fitting code, which is compiled on its first use, so that the fit alone can be timed."""
    ClassicBKT.fit(Answers.from_columns(["learner"], ["skill"], [True]), threads=1)
    if model == ModelVersion.Kind.TRANSFORMER:
        import_module("tracing.bkt.transformer.fitting")


def _untrained(*, model: str, **_: Any) -> Model:
    return BKTransformer.pretrained() if model == ModelVersion.Kind.TRANSFORMER else ClassicBKT({})


def _fit(
    answers: Answers, *, model: str, preset: str | None, seed: int, threads: int | None, **_: Any
) -> Model:
    size: dict[str, Any] = {"preset": preset} if preset else {}
    with tqdm(desc="Fitting", total=100, unit="%", leave=False, disable=None) as bar:

        def show(share: float) -> None:
            bar.update(round(100 * share) - bar.n)

        return model_class(model).fit(answers, seed=seed, threads=threads, progress=show, **size)


def _write(path: Path, trace: Trace, file_order: Integers) -> None:
    try:
        with path.open("w", encoding="utf-8", newline="") as out:
            write_csv(out, Trace._fields, map(np.ndarray.tolist, np.column_stack(trace)[file_order]))
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
