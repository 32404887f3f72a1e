"""A fitted estimator's predictions beside the answers, drawn with matplotlib."""

import re
import warnings

import pandas as pd
from matplotlib import font_manager, pyplot, rcParams
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tracing.bkt import scores
from tracing.bkt.columns import Id, spelt_as
from tracing.bkt.estimators import Estimator
from tracing.bkt.interface import Answers, Floats

# Windows's, macOS's and Linux's. Every Noto CJK face has Hangul, and matplotlib may list only the Japanese.
KOREAN_FONTS = (
    "Malgun Gothic",
    "Apple SD Gothic Neo",
    "AppleGothic",
    "NanumGothic",
    "Noto Sans KR",
    "Noto Sans CJK KR",
    "Noto Sans CJK JP",
)
Z_95 = 1.96


def plot_learning_curve(
    model: Estimator, data: pd.DataFrame, skill: Id = None, *, up_to: int = 20, ax: Axes | None = None
) -> Axes:
    """The share of right answers at learners' first try at a skill, their second, and so on."""
    if up_to < 1:
        raise ValueError(f"`up_to` must be 1 or more, not {up_to!r}.")
    points = pd.DataFrame(scores.learning_curve(*_predictions(model, data, skill), up_to))
    ax = _axes(ax, skill, "Opportunity", "Right answers")
    _draw_observed(ax, points["opportunity"], points)
    ax.plot(points["opportunity"], points["predicted"], color="C1", label="Predicted")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.legend()
    return ax


def plot_calibration(
    model: Estimator, data: pd.DataFrame, skill: Id = None, *, bins: int = 10, ax: Axes | None = None
) -> Axes:
    """How often answers were right, against how likely the model thought that was."""
    if bins < 1:
        raise ValueError(f"`bins` must be 1 or more, not {bins!r}.")
    answers, p = _predictions(model, data, skill)
    points = pd.DataFrame(scores.calibration(answers.correct, p, bins))
    ax = _axes(ax, skill, "Predicted chance of a right answer", "Right answers")
    _draw_observed(ax, points["predicted"], points)
    ax.plot([0, 1], [0, 1], "--", color="grey", label="Perfect calibration")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.legend()
    return ax


def _predictions(model: Estimator, data: pd.DataFrame, skill: Id) -> tuple[Answers, Floats]:
    """Every skill is traced even when one is drawn, since the transformer reads across skills."""
    answers = model.read(data).answers
    if not len(answers):
        raise ValueError("There are no answers to plot.")
    p = model.model_.trace(answers).p_correct
    if skill is None:
        return answers, p
    rows = answers.rows_by_skill().get(*spelt_as(answers.skills, [skill]))
    if rows is None:
        raise ValueError(f"No answer is on the skill {skill!r}. The skills begin {list(answers.skills[:3])}.")
    return answers.select(rows), p[rows]


def _axes(ax: Axes | None, skill: Id, x_label: str, y_label: str) -> Axes:
    ax = ax or pyplot.subplots(layout="constrained")[1]
    title = "All skills" if skill is None else str(skill)
    installed = {font.name for font in font_manager.fontManager.ttflist}
    korean = [name for name in KOREAN_FONTS if name in installed][:1]
    if not korean and re.search("[가-힣]", title):
        message = (
            "No Korean font was found. Install Noto Sans KR or NanumGothic, and clear matplotlib's cache."
        )
        warnings.warn(message, stacklevel=3)
    # Letters that the caller's font lacks come from the Korean one, also in labels that are set later.
    family = [*rcParams["font.family"], *korean]
    ax.set_title(title, family=family, parse_math=False)
    ax.set_xlabel(x_label, family=family)
    ax.set_ylabel(y_label, family=family)
    ax.set_ylim(-0.02, 1.02)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(alpha=0.3)
    return ax


def _draw_observed(ax: Axes, x: pd.Series, points: pd.DataFrame) -> None:
    """With Wilson's interval, so that a point that rests on a few answers looks unsure."""
    share, pull = points["observed"], Z_95**2 / points["answers"]
    centre = (share + pull / 2) / (1 + pull)
    reach = (pull * share * (1 - share) + pull**2 / 4) ** 0.5 / (1 + pull)
    ax.plot(x, share, "o", color="C0", label="Observed, with 95% interval")
    ax.vlines(x, centre - reach, centre + reach, color="C0", alpha=0.5)
