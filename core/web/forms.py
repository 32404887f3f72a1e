from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm

from core.errors import Refusal


@contextmanager
def refusal_as_error(form: BaseForm) -> Iterator[None]:
    """The form comes back with the action's sentence above it, and with everything that was typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))
