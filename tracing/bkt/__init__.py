"""Knowledge-tracing models, usable without Django.

Importing this package is cheap: the compiler and PyTorch load only when they are needed.
"""

from tracing.bkt.classic import ClassicBKT
from tracing.bkt.interface import Answers, Belief, Model, Trace
from tracing.bkt.parameters import DEFAULT_PARAMETERS, Parameters

__all__ = [
    "DEFAULT_PARAMETERS",
    "Answers",
    "Belief",
    "ClassicBKT",
    "Model",
    "Parameters",
    "Trace",
    "model_class",
]


def model_class(kind: str) -> type[Model]:
    """`classic` or `transformer`."""
    if kind == "transformer":
        from tracing.bkt.transformer import BKTransformer

        return BKTransformer
    return {"classic": ClassicBKT}[kind]
