import sys
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.checks import Error

from core.jobs.queue import enqueue
from core.jobs.runner import has_handler


def check_handlers(**_: Any) -> list[Error]:
    """A module that imports `enqueue` names its jobs in constants that end in _JOB. Each needs a handler."""
    import_module(settings.ROOT_URLCONF)  # Loads the views, and so the actions that they call.
    namespaces = {name: getattr(module, "__dict__", {}) for name, module in sys.modules.copy().items()}
    return [
        Error(
            f"The job {job!r} has no handler.",
            hint="Give it one with @handler, in a module that its app's `jobs` module imports.",
            obj=f"{module}.{constant}",
            id="core.E001",
        )
        for module, namespace in namespaces.items()
        if namespace.get("enqueue") is enqueue
        for constant, job in namespace.items()
        if constant.endswith("_JOB") and not has_handler(job)
    ]
