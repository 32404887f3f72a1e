from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm, ValidationError

from core.errors import Refusal


@contextmanager
def refusal_as_error(form: BaseForm) -> Iterator[None]:
    """The form comes back with the action's sentence above it, and with everything that was typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))


@contextmanager
def refusal_as_invalid() -> Iterator[None]:
    """For a form's `clean` that runs one of an action's checks."""
    try:
        yield
    except Refusal as refusal:
        raise ValidationError(str(refusal)) from None
