"""Calls a function in a second Django process, so that its time or its memory is not the server's."""

import gc
import sys
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import django
from django.utils import translation

from core.errors import Refusal
from core.processes.subprocess_calls import Subprocess, SubprocessFailed, answer_questions

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class DjangoSubprocess(Subprocess):
    """The function must be importable by name. It speaks the caller's language, and may raise a `Refusal`.

    Any other error, or a call longer than `seconds`, ends the process and raises `SubprocessFailed`.
    """

    command = [sys.executable, "-m", "core.processes.django_subprocess"]

    def __init__(self, *, seconds: float) -> None:
        self.seconds = seconds

    def call(
        self, function: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        try:
            outcome = self.ask(translation.get_language(), function, args, kwargs, seconds=self.seconds)
        except OSError as error:  # It could not be started.
            raise SubprocessFailed from error
        if isinstance(outcome, Refusal):
            raise outcome
        return outcome


def _call(language: str, function: Callable[..., object], args: Any, kwargs: Any) -> object:
    try:
        with translation.override(language):
            return function(*args, **kwargs)
    except Refusal as refusal:
        return refusal


if __name__ == "__main__":
    gc.set_threshold(50_000)  # Imported objects are never garbage, so collect less often.
    django.setup()
    answer_questions(_call)
