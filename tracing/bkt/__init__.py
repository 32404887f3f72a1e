"""Knowledge-tracing models, usable without Django.

Importing this package is cheap: pandas, scikit-learn, matplotlib, the compiler and PyTorch load only when
they are needed.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tracing.bkt.classic import ClassicBKT
from tracing.bkt.fitting import Options
from tracing.bkt.interface import Answers, Belief, Model, Trace
from tracing.bkt.parameters import DEFAULT_PARAMETERS, Parameters

if TYPE_CHECKING:
    from tracing.bkt.estimators import ClassicEstimator, TransformerEstimator, UnseenSkillWarning
    from tracing.bkt.plots import plot_calibration, plot_learning_curve

_LOADED_ON_USE = {
    "ClassicEstimator": "estimators",
    "TransformerEstimator": "estimators",
    "UnseenSkillWarning": "estimators",
    "plot_calibration": "plots",
    "plot_learning_curve": "plots",
}

__all__ = [
    "DEFAULT_PARAMETERS",
    "Answers",
    "Belief",
    "ClassicBKT",
    "ClassicEstimator",
    "Model",
    "Options",
    "Parameters",
    "Trace",
    "TransformerEstimator",
    "UnseenSkillWarning",
    "model_class",
    "plot_calibration",
    "plot_learning_curve",
]


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LOADED_ON_USE[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LOADED_ON_USE})


def model_class(kind: str) -> type[Model]:
    """`classic` or `transformer`."""
    if kind == "transformer":
        from tracing.bkt.transformer import BKTransformer

        return BKTransformer
    return {"classic": ClassicBKT}[kind]
