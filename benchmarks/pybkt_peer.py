"""pyBKT's side of classic_bkt.py, which runs this file in pyBKT's own environment and reads its JSON."""

import json
import sys
import time
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pandas as pd
from pyBKT.models import Model
from sklearn.metrics import roc_auc_score


def read(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, usecols=["student", "skill", "correct"], dtype={"skill": str})
    # pyBKT reads skill names as patterns, and is given plain ones.
    table["skill"] = [f"s{name.encode().hex()}" for name in table["skill"]]
    table = table.rename(columns={"student": "user_id", "skill": "skill_name"})
    return table.assign(order_id=range(len(table)))


def main(folder: Path) -> None:
    e_step = getattr(sys.modules.get("pyBKT.fit.E_step"), "__file__", "")
    if not e_step.endswith(tuple(EXTENSION_SUFFIXES)):
        sys.exit("This pyBKT is the pure Python build, which is no fair peer; build the C++ one.")
    train, test = read(folder / "train.csv"), read(folder / "test.csv")
    model = Model(seed=0, num_fits=5, parallel=False)
    wall, cpu = time.perf_counter(), time.process_time()
    model.fit(data=train, forgets=True)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    predicted = model.predict(data=test)
    auc = roc_auc_score(predicted["correct"], predicted["correct_predictions"].fillna(0.5))
    print(json.dumps({"auc": auc, "wall": wall, "cpu": cpu}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
