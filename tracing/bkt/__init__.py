"""Knowledge-tracing models, usable without Django.

Importing this package is cheap: the compiler loads only when a model is fitted.
"""

from tracing.bkt.classic import ClassicBKT
from tracing.bkt.interface import Answers, Model, Trace
from tracing.bkt.parameters import DEFAULT_PARAMETERS, Parameters

__all__ = ["DEFAULT_PARAMETERS", "Answers", "ClassicBKT", "Model", "Parameters", "Trace"]
