"""pyBKT's side of classic_bkt.py, which runs this file in pyBKT's own environment and reads its JSON."""

import json
import sys
import time
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pyBKT.models import Model
from sklearn.metrics import roc_auc_score

NAMES = {"prior": "prior", "learns": "learn", "forgets": "forget", "guesses": "guess", "slips": "slip"}


def read(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, usecols=["student", "skill", "correct"], dtype={"skill": str})
    # pyBKT reads skill names as patterns, and is given plain ones.
    table["skill"] = [f"s{name.encode().hex()}" for name in table["skill"]]
    table = table.rename(columns={"student": "user_id", "skill": "skill_name"})
    return table.assign(order_id=range(len(table)))


def timed(folder: Path) -> dict[str, float]:
    train, test = read(folder / "train.csv"), read(folder / "test.csv")
    model = Model(seed=0, num_fits=5, parallel=False)
    wall, cpu = time.perf_counter(), time.process_time()
    model.fit(data=train, forgets=True)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    predicted = model.predict(data=test)
    auc = roc_auc_score(predicted["correct"], predicted["correct_predictions"].fillna(0.5))
    return {"auc": auc, "wall": wall, "cpu": cpu}


def fitted(table: pd.DataFrame, options: dict[str, Any]) -> dict[str, Any]:
    """`options` are ClassicEstimator's, which differ from pyBKT's only in the form of `fixed`."""
    model = Model(seed=0, num_fits=5, parallel=False)
    if fixed := options.pop("fixed", None):
        values = {theirs: np.array([fixed[ours]]) for theirs, ours in NAMES.items() if ours in fixed}
        options["fixed"] = {skill: dict(values) for skill in table["skill_name"].unique()}
    model.fit(data=table.copy(), **options)
    rates = model.params()["value"].items()
    predicted = model.predict(data=table.copy())
    p = predicted["correct_predictions"]
    likelihoods = np.log(p.where(predicted["correct"] == 1, 1 - p)).groupby(predicted["skill_name"]).sum()
    return {
        "rates": [(skill, NAMES[rate], group, float(value)) for (skill, rate, group), value in rates],
        "log_likelihood": likelihoods.to_dict(),
    }


def main(task: str, path: str, cases: str = "[]") -> None:
    e_step = getattr(sys.modules.get("pyBKT.fit.E_step"), "__file__", "")
    if not e_step.endswith(tuple(EXTENSION_SUFFIXES)):
        sys.exit("This pyBKT is the pure Python build, which is no fair peer; build the C++ one.")
    if task == "time":
        print(json.dumps(timed(Path(path))))
    else:
        print(json.dumps([fitted(pd.read_csv(path), options) for options in json.loads(cases)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
