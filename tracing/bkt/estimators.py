"""Both models as scikit-learn estimators that take DataFrames."""

import json
import warnings
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import asdict, is_dataclass, replace
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from tracing.bkt import frames, model_class, scores
from tracing.bkt.classic import ClassicBKT
from tracing.bkt.columns import Id, results, spelt_as
from tracing.bkt.fitting import RESTARTS, Fixed, Options
from tracing.bkt.frames import AUTO
from tracing.bkt.interface import Answers, Belief, Floats, Model
from tracing.bkt.leakage import REPEATS_THAT_MATTER, repeated_share
from tracing.bkt.parameters import Parameters

if TYPE_CHECKING:
    from tracing.bkt.transformer import Config

FORMAT = 1
RATES_OF = {"skill": Parameters._fields, "item": ("guess", "slip"), "resource": ("learn", "forget")}
# With fewer, resampling them says nothing of how a parameter could vary.
FEWEST_LEARNERS = 5


class UnseenSkillWarning(UserWarning):
    """Some answers are on skills that the model was not fitted to."""


class Estimator(ClassifierMixin, BaseEstimator, ABC):
    """What the two estimators share.

    Each prediction needs the earlier results, so they stay in the DataFrame. `y` is only for scikit-learn's
    scorers, and must be that same column.
    """

    kind: ClassVar[str]
    learner: Hashable
    skill: Hashable
    correct: Hashable
    item: Hashable
    order: Hashable
    seed: int

    def fit(self, data: pd.DataFrame, y: ArrayLike | None = None) -> Self:
        """Fit to a DataFrame that has a row for each answer."""
        log = self._read_to_fit(data)
        _check_y(log, y)
        return self._set_fitted(self._fit(log.answers), log.names, log.answers.skills, log.answers.items)

    def predict(self, data: pd.DataFrame) -> pd.Series:
        """The chance that each answer is right, from its learner's earlier answers in `data`."""
        return self.trace(data)["p_correct"]

    def predict_proba(self, data: pd.DataFrame) -> Floats:
        """The chances of a wrong and of a right answer, as scikit-learn's scorers take them."""
        right = self.predict(data).to_numpy()
        return np.column_stack([1 - right, right])

    def trace(self, data: pd.DataFrame) -> pd.DataFrame:
        """For each row, the prediction, mastery and parameters from before its answer."""
        log = self.read(data)
        return log.aligned(self.model_.trace(log.answers)._asdict(), data.index)

    def mastery(self, data: pd.DataFrame) -> pd.DataFrame:
        """Where each learner stands on each skill after their newest answer."""
        log = self.read(data)
        answers, beliefs = log.answers, self.model_.beliefs(log.answers)
        _, first = np.unique(answers.learner * len(answers.skills) + answers.skill, return_index=True)
        ids = data[[log.names["learner"], log.names["skill"]]].take(log.rows[first])
        rows = [beliefs[answers.learner[row], answers.skills[answers.skill[row]]] for row in first]
        return pd.DataFrame(rows, index=pd.MultiIndex.from_frame(ids), columns=Belief._fields)

    def score(self, data: pd.DataFrame, y: ArrayLike | None = None) -> float:
        """The AUC of `predict`."""
        log = self.read(data)
        _check_y(log, y)
        auc = scores.auc(log.answers.correct, self.model_.trace(log.answers).p_correct)
        if auc is None:
            raise ValueError("AUC needs both right and wrong answers.")
        return auc

    def evaluate(self, data: pd.DataFrame) -> pd.Series:
        """AUC, RMSE, log loss and accuracy. AUC is NaN if all results are alike."""
        answers = self.read(data).answers
        if not len(answers):
            raise ValueError("There are no answers to score.")
        return pd.Series(_measures(answers, self.model_.trace(answers).p_correct))

    def cross_validate(self, data: pd.DataFrame, folds: int = 5, *, by_skill: bool = False) -> pd.DataFrame:
        """Score each fold of learners by a fit to all the others. The estimator itself is left as it was.

        There is a row for each fold, or with `by_skill` for each skill, over all the folds' predictions.
        """
        answers = self._read_to_fit(data).answers
        learners = answers.learner.max() + 1
        if not isinstance(folds, Integral) or not 2 <= folds <= learners:
            raise ValueError(f"`folds` must be from 2 to the number of learners ({learners}), not {folds!r}.")
        fold = np.random.default_rng(self.seed).permutation(learners)[answers.learner] % folds
        by_fold = {number: np.flatnonzero(fold == number) for number in range(folds)}
        p = np.empty(len(answers))
        for number, rows in by_fold.items():
            p[rows] = self._fit(answers.select(fold != number)).trace(answers.select(rows)).p_correct
        groups = answers.rows_by_skill() if by_skill else by_fold
        table = [
            _measures(answers.select(rows), p[rows]) | {"answers": len(rows)} for rows in groups.values()
        ]
        return pd.DataFrame(table, index=pd.Index(groups, name="skill" if by_skill else "fold"))

    @property
    def parameters_(self) -> pd.DataFrame:
        """The five parameters of each fitted skill."""
        check_is_fitted(self)
        return _table(self.model_, "skill")

    def read(self, data: pd.DataFrame) -> frames.Log:
        """The DataFrame as `model_` takes it, with ids of the type that they had when it was fitted."""
        check_is_fitted(self)
        log = self._read(data, self.columns_)
        skills, items = spelt_as(self.skills_, log.answers.skills), spelt_as(self.items_, log.answers.items)
        answers = replace(log.answers, skills=skills, items=items)
        if unseen := self.model_.unseen_skills(answers):
            message = (
                f"{len(unseen)} of {len(skills)} skills were not fitted and run on the defaults, such as "
                f"{unseen[:3]}. The fitted ones begin {list(self.skills_[:3])}."
            )
            warnings.warn(message, UnseenSkillWarning, stacklevel=3)
        return log._replace(answers=answers)

    def save(self, path: str | Path) -> None:
        """Write the fitted estimator to a file that, unlike a pickle, holds no code."""
        check_is_fitted(self)
        fitted = {"columns": self.columns_, "skills": self.skills_, "items": self.items_}
        header = {"format": FORMAT, "kind": self.kind, "params": self.get_params(), "fitted": fitted}
        text, model = json.dumps(_plain(header)), self.model_.to_bytes()
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("estimator.json", text)
            archive.writestr("model", model)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            with zipfile.ZipFile(path) as archive:
                header, model = json.loads(archive.read("estimator.json")), archive.read("model")
        except (zipfile.BadZipFile, KeyError) as error:
            raise ValueError(f"{path} was not written by an estimator's `save`.") from error
        if (header["format"], header["kind"]) != (FORMAT, cls.kind):
            raise ValueError(
                f"{path} holds a {header['kind']} model in format {header['format']}, and {cls.__name__} "
                f"reads a {cls.kind} one in format {FORMAT}."
            )
        return cls(**header["params"])._set_fitted(
            model_class(cls.kind).from_bytes(model), **header["fitted"]
        )

    # The model is pickled as its own bytes, so that one trained on a GPU loads anywhere.
    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        return state | {"model_": self.model_.to_bytes()} if "model_" in state else state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "model_" in state:
            state["model_"] = model_class(self.kind).from_bytes(state["model_"])
        super().__setstate__(state)

    def _set_fitted(
        self, model: Model, columns: dict[str, Hashable], skills: tuple[Id, ...], items: tuple[Id, ...]
    ) -> Self:
        self.model_, self.columns_, self.skills_, self.items_ = model, columns, tuple(skills), tuple(items)
        self.classes_ = np.array([0, 1])
        return self

    def _read(self, data: pd.DataFrame, fitted: Mapping[str, Hashable]) -> frames.Log:
        return frames.read(data, self._wanted_columns(), fitted)

    def _read_to_fit(self, data: pd.DataFrame) -> frames.Log:
        log = self._read(data, {})
        if not len(log.answers):
            raise ValueError("There are no answers to fit.")
        return log

    def _wanted_columns(self) -> dict[str, Hashable]:
        return {"learner": self.learner, "skill": self.skill, "correct": self.correct, "order": self.order}

    @abstractmethod
    def _fit(self, answers: Answers) -> Model: ...


class ClassicEstimator(Estimator):
    """Classic Bayesian knowledge tracing: a prior, learn, forget, guess and slip for each skill.

    Parameters
    ----------
    learner, skill, correct, item, order : column names
        "auto" looks for the usual names, pyBKT's among them. With `order=None`, or no such column, the
        rows are taken to be oldest first. `item` is read only for `multigs`.
    forgets : bool
        False fixes forget at 0.
    fixed : dict
        Values not to fit, for every skill or for some: `{"slip": 0.1, "guess": {"fractions": 0.25}}`.
        Columns of another fit's `parameters_` will do too.
    priors : bool
        Whether the default parameters count as a few observations, which steadies thin data.
    constraints : bool
        Whether rates stay under 0.5 and mastery must follow the answers (`Parameters.keeps_promises`).
    multigs, multilearn : bool or column name
        A guess and slip for each item; a learn and forget for each resource.
    restarts, seed : int
        How many starting points to try. The seed draws them, and also folds and resamples.
    threads : int
        By default, one for each core.

    Examples
    --------
    >>> import pandas as pd
    >>> answers = pd.DataFrame({"pupil": list("aaabbb"), "skill": 7, "correct": [0, 1, 1, 0, 0, 1]})
    >>> model = ClassicEstimator(learner="pupil", fixed={"slip": 0.1}).fit(answers)
    >>> model
    ClassicEstimator(fixed={'slip': 0.1}, learner='pupil')
    >>> float(model.parameters_.loc[7, "slip"])
    0.1
    >>> model.predict(answers).index.equals(answers.index)
    True
    """

    kind = "classic"
    model_: ClassicBKT

    def __init__(
        self,
        *,
        learner: Hashable = AUTO,
        skill: Hashable = AUTO,
        correct: Hashable = AUTO,
        item: Hashable = AUTO,
        order: Hashable = AUTO,
        forgets: bool = True,
        fixed: Fixed | None = None,
        priors: bool = True,
        constraints: bool = True,
        multigs: bool | str = False,
        multilearn: bool | str = False,
        restarts: int = RESTARTS,
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self.learner, self.skill, self.correct, self.item, self.order = learner, skill, correct, item, order
        self.forgets, self.fixed, self.priors, self.constraints = forgets, fixed, priors, constraints
        self.multigs, self.multilearn = multigs, multilearn
        self.restarts, self.seed, self.threads = restarts, seed, threads

    @property
    def item_parameters_(self) -> pd.DataFrame:
        """Guess and slip by skill and item. Empty without `multigs`."""
        check_is_fitted(self)
        return _table(self.model_, "item")

    @property
    def resource_parameters_(self) -> pd.DataFrame:
        """Learn and forget by skill and resource. Empty without `multilearn`."""
        check_is_fitted(self)
        return _table(self.model_, "resource")

    def bootstrap(
        self, data: pd.DataFrame, resamples: int = 200, *, level: float = 0.95, of: str = "skill"
    ) -> pd.DataFrame:
        """Each parameter's estimate from `data`, with a percentile interval from resampling whole learners.

        `of` is "skill", or "item" with `multigs`, or "resource" with `multilearn`. A parameter that rests
        on fewer than five learners gets no interval.
        """
        if not isinstance(resamples, Integral) or resamples < 2:
            raise ValueError(f"`resamples` must be a whole number from 2, not {resamples!r}.")
        if not 0 < level < 1:
            raise ValueError(f"`level` must be between 0 and 1, such as 0.95, not {level!r}.")
        if not {"skill": True, "item": self.multigs, "resource": self.multilearn}.get(of):
            raise ValueError(
                f'`of` must be "skill", "item" with multigs or "resource" with multilearn: {of!r}'
            )
        answers = self._read_to_fit(data).answers
        model = self._fit(answers)
        estimate, keys = _table(model, of), list(_rates(model, of))
        absent = (np.nan,) * estimate.shape[1]  # From a resample that happens to lack the skill or item.
        fits = (_rates(self._fit(sample), of) for sample in _resampled(answers, resamples, self.seed))
        draws = [np.ravel([fit.get(key, absent) for key in keys]) for fit in fits]
        # The default method would leave the interval a little too narrow.
        low, high = np.nanquantile(draws, [(1 - level) / 2, (1 + level) / 2], axis=0, method="weibull")
        learners = _learner_counts(answers, of).reindex(estimate.index).to_numpy().repeat(estimate.shape[1])
        low, high = np.where(learners >= FEWEST_LEARNERS, [low, high], np.nan)
        table = estimate.rename_axis(columns="parameter").stack().to_frame("estimate")
        return table.assign(low=low, high=high, learners=learners)

    def _wanted_columns(self) -> dict[str, Hashable]:
        wanted = super()._wanted_columns()
        if self.multigs:
            wanted["multigs"] = self.multigs if isinstance(self.multigs, str) else self.item
        if self.multilearn:
            wanted["multilearn"] = self.multilearn if isinstance(self.multilearn, str) else AUTO
        return wanted

    def _fit(self, answers: Answers) -> ClassicBKT:
        options = Options(
            forgets=self.forgets,
            fixed={} if self.fixed is None else _plain(self.fixed),
            priors=self.priors,
            constraints=self.constraints,
            multigs=bool(self.multigs),
            multilearn=bool(self.multilearn),
            restarts=self.restarts,
        )
        return ClassicBKT.fit(answers, seed=self.seed, threads=self.threads, options=options)


class TransformerEstimator(Estimator):
    """BKTransformer: a transformer reads a learner's history and sets BKT's parameters at each answer.

    Parameters
    ----------
    learner, skill, correct, item, order : column names
        As for `ClassicEstimator`. Items are used if there are any, unless `item=None`.
    preset : "small", "large" or a `tracing.bkt.transformer.Config`
    seed, threads : int

    Examples
    --------
    >>> import pandas as pd
    >>> answers = pd.DataFrame({"user_id": list("aaabbb"), "skill_name": "sums", "correct": [0, 1, 1] * 2})
    >>> TransformerEstimator(seed=1).fit(answers).mastery(answers)["attempts"].tolist()
    [3, 3]
    """

    kind = "transformer"

    def __init__(
        self,
        *,
        learner: Hashable = AUTO,
        skill: Hashable = AUTO,
        correct: Hashable = AUTO,
        item: Hashable = AUTO,
        order: Hashable = AUTO,
        preset: "str | Config" = "small",
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self.learner, self.skill, self.correct, self.item, self.order = learner, skill, correct, item, order
        self.preset, self.seed, self.threads = preset, seed, threads

    @classmethod
    def pretrained(cls, **params: Any) -> Self:
        """The shipped model, which predicts without `fit`. `params` are the constructor's."""
        from tracing.bkt.transformer import BKTransformer

        return cls(**params)._set_fitted(BKTransformer.pretrained(), {}, (), ())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        from tracing.bkt.transformer import Config

        loaded = super().load(path)
        return (
            loaded.set_params(preset=Config(**loaded.preset)) if isinstance(loaded.preset, dict) else loaded
        )

    def _read(self, data: pd.DataFrame, fitted: Mapping[str, Hashable]) -> frames.Log:
        log = super()._read(data, fitted)
        if (share := repeated_share(log.answers)) >= REPEATS_THAT_MATTER:
            message = (
                f"About {share:.0%} of the rows repeat one answer under several skills. The transformer "
                "copies the result from the row before, which inflates its scores. Keep one row per answer."
            )
            warnings.warn(message, stacklevel=4)
        return log

    def _wanted_columns(self) -> dict[str, Hashable]:
        return super()._wanted_columns() | {"item": self.item}

    def _fit(self, answers: Answers) -> Model:
        from tracing.bkt.transformer import BKTransformer

        return BKTransformer.fit(answers, seed=self.seed, threads=self.threads, preset=self.preset)


def _check_y(log: frames.Log, y: ArrayLike | None) -> None:
    if y is not None and not np.array_equal(results(np.ravel(y)), log.answers.correct[np.argsort(log.rows)]):
        raise ValueError(f"`y` differs from the column {log.names['correct']!r}, which holds the results.")


def _measures(answers: Answers, p: Floats) -> dict[str, float]:
    auc = scores.auc(answers.correct, p)
    return {
        "auc": np.nan if auc is None else auc,
        "rmse": scores.rmse(answers.correct, p),
        "log_loss": scores.log_loss(answers.correct, p),
        "accuracy": float(np.mean((p >= 0.5) == answers.correct)),
    }


def _rates(model: Any, of: str) -> Mapping[Any, tuple[float, ...]]:
    """By skill, or by skill and item, or by skill and resource."""
    if of == "skill":
        return model.parameters
    pairs = model.guess_and_slip if of == "item" else model.learn_and_forget
    return {(skill, name): pair for skill in pairs for name, pair in pairs[skill].items()}


def _table(model: Model, of: str) -> pd.DataFrame:
    rates = _rates(model, of)
    index = (
        pd.Index(rates, name=of) if of == "skill" else pd.MultiIndex.from_tuples(rates, names=["skill", of])
    )
    return pd.DataFrame(list(rates.values()), index=index, columns=RATES_OF[of])


def _learner_counts(answers: Answers, of: str) -> pd.Series:
    """How many learners answered each skill, or each of its items or resources."""
    keys = {
        key: np.array([*getattr(answers, f"{key}s"), None], object)[getattr(answers, key)]
        for key in ("skill", of)
    }
    return pd.Series(answers.learner).groupby(list(keys.values()), sort=False).nunique()


def _resampled(answers: Answers, times: int, seed: int) -> Iterator[Answers]:
    """Logs of as many learners, drawn with replacement. One who is drawn twice counts as two."""
    random, sizes = np.random.default_rng(seed), np.bincount(answers.learner)
    histories = np.split(np.argsort(answers.learner, kind="stable"), sizes.cumsum()[:-1])
    for _ in range(times):
        drawn = random.integers(len(sizes), size=len(sizes))
        sample = answers.select(np.concatenate([histories[learner] for learner in drawn]))
        yield replace(sample, learner=np.arange(len(sizes)).repeat(sizes[drawn]))


def _plain(value: Any) -> Any:
    """What JSON can hold. A notebook's options often come from pandas, with NumPy's numbers."""
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    if isinstance(value, Mapping | pd.Series | pd.DataFrame):
        return {_plain(key): _plain(inner) for key, inner in value.items()}
    return value.item() if isinstance(value, np.generic) else value
