"""From a caller's DataFrame to `Answers`, and back to the caller's index."""

import re
import warnings
from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from tracing.bkt import columns
from tracing.bkt.interface import Answers, Integers

AUTO = "auto"
# A plain `time` is not among them, since it may be how long an answer took.
TIMES = ("timestamp", "answered_at", "start_time", "First Transaction Time")
# Ours first, then ASSISTments' and DataShop's, which are pyBKT's defaults.
USUAL_NAMES = {
    "learner": ("learner", "student", "learner_id", "student_id", "user_id", "Anon Student Id"),
    "skill": ("skill", "concept", "skill_name", "skill_id", "sequence_id", "KC(Default)", "KC (Default)"),
    "correct": ("correct", "Correct First Attempt", "First Attempt"),
    "order": ("order", "order_id", "log_id", "problem_log_id", "Row", *TIMES),
    "item": ("item", "item_id", "problem_id", "Problem Name"),
    "multigs": ("template_id", "item", "item_id", "problem_id", "Problem Name"),
    "multilearn": ("resource", "template_id", "item", "item_id", "problem_id", "Problem Name"),
}
OPTIONAL = ("order", "item")
OR_NO_ORDER = "If the rows are already oldest first, pass order=None."


class Log(NamedTuple):
    answers: Answers  # Oldest first.
    rows: Integers  # Each answer's position in the DataFrame.
    names: dict[str, Hashable]  # The column that was read for each role.

    def aligned(self, values: Mapping[str, np.ndarray], index: pd.Index) -> pd.DataFrame:
        """Values for each answer, in the DataFrame's own order."""
        answer = np.argsort(self.rows)
        return pd.DataFrame({name: column[answer] for name, column in values.items()}, index=index)


def read(frame: pd.DataFrame, wanted: Mapping[str, Hashable], fitted: Mapping[str, Hashable]) -> Log:
    """`wanted` has a column's name, AUTO or None for each role. AUTO keeps to the `fitted` column."""
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"The answers must be a pandas DataFrame, not a {type(frame).__name__}.")
    wanted = {role: fitted.get(role, AUTO) if name == AUTO else name for role, name in wanted.items()}
    found = {role: _column(frame, role, name) for role, name in wanted.items()}
    names = {role: name for role, name in found.items() if name is not None}
    rows = _oldest_first(frame[names["order"]]) if "order" in names else np.arange(len(frame))
    column = {role: frame[name].take(rows) for role, name in names.items()}
    items, resources = column.get("multigs", column.get("item")), column.get("multilearn")
    answers = Answers.from_columns(column["learner"], column["skill"], column["correct"], items, resources)
    if wanted["order"] == AUTO and "order" not in names:
        _refuse_rows_out_of_time(frame, answers.learner)
    if names.get("order") == "order_id":
        _warn_of_copies(answers, column["order"])
    return Log(answers, rows, names)


def _column(frame: pd.DataFrame, role: str, name: Hashable) -> Hashable:
    if name is None and role in OPTIONAL:
        return None
    for candidate in USUAL_NAMES[role] if name == AUTO else (name,):
        if copies := list(frame.columns).count(candidate):
            if copies > 1:
                raise ValueError(f"The DataFrame has {copies} columns named {candidate!r}.")
            # TutorGate's own export has an empty `timestamp` when the answers had no times.
            if name != AUTO or role not in OPTIONAL or frame[candidate].notna().any():
                return candidate
    present = ", ".join(map(repr, frame.columns))
    if name != AUTO:
        raise ValueError(f"There is no column {name!r} for `{role}`. The columns are {present}.")
    if role not in OPTIONAL:
        raise ValueError(f'No column has a usual name for `{role}`. Pass {role}="..." with one of {present}.')
    return None


def _oldest_first(order: pd.Series) -> Integers:
    """Ties keep the order of the rows."""
    if (missing := order.isna().to_numpy()).any():
        raise ValueError(f"The order is missing {columns.where(order, missing)}. {OR_NO_ORDER}")
    if isinstance(order.dtype, pd.CategoricalDtype) and not order.dtype.ordered:
        order = order.astype(order.dtype.categories.dtype)
    if order.dtype == object or isinstance(order.dtype, pd.StringDtype):
        order = _parsed(order)
    return order.array.argsort(kind="stable")


def _parsed(order: pd.Series) -> pd.Series:
    """Sorted as text, "10" would come before "9"."""
    with suppress(ValueError, TypeError):
        if (numbers := pd.to_numeric(order)).notna().all():
            return numbers
    with suppress(ValueError, TypeError):
        if (times := pd.to_datetime(order.astype(str), format="ISO8601", utc=True)).notna().all():
            return times
    raise ValueError(
        f"The order column {order.name!r} must hold numbers, or times such as 2026-03-02 09:10. {OR_NO_ORDER}"
    )


def _refuse_rows_out_of_time(frame: pd.DataFrame, learner: Integers) -> None:
    """With no order column the rows count as oldest first, unless a column of times says otherwise."""
    for name, column in frame.items():
        known = column.notna().to_numpy()
        if not known.any() or not re.match(r"\d{4}[-/.]\d\d?[-/.]\d", str(column.iloc[known.argmax()])):
            continue
        times = pd.to_datetime(column.astype(object), format="ISO8601", utc=True, errors="coerce")
        if (backwards := (times < times.groupby(learner).cummax()).to_numpy()).any():
            raise ValueError(
                f"A learner's times run backwards {columns.where(column, backwards)}. "
                f"Pass order={name!r} to sort by them. {OR_NO_ORDER}"
            )


def _warn_of_copies(answers: Answers, order_id: pd.Series) -> None:
    """One edition of ASSISTments logs many answers more than once, and each copy is easy to predict."""
    keys = pd.DataFrame({"learner": answers.learner, "skill": answers.skill, "id": order_id.array})
    if copies := keys.duplicated().sum():
        message = (
            f"{copies:,} of {len(keys):,} rows repeat an order_id under the same learner and skill. "
            "If they are copies, drop them: they distort the fit and inflate its scores."
        )
        warnings.warn(message, stacklevel=6)
