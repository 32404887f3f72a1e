"""Print a simulated school year of answers, with items and times, for benchmarks/import_attempts.py.

    python benchmarks/simulate_answers.py 1000000 > answers.csv

There is a learner for every 200 answers. Each sitting is ten questions on one of 200 concepts.
"""

import random
import sys
from collections.abc import Iterator
from datetime import datetime, timedelta

ANSWERS_EACH, SITTING, CONCEPTS, ITEMS_EACH = 200, 10, 200, 50
YEAR_BEGINS, YEAR = datetime.fromisoformat("2025-03-04"), timedelta(days=300)


def lines(count: int) -> Iterator[str]:
    chance = random.Random(0)
    learning_rates = [chance.uniform(0.03, 0.3) for _concept in range(CONCEPTS)]
    yield "student,skill,correct,item,timestamp\n"
    for first in range(0, count, SITTING):
        learner, concept = chance.randrange(count // ANSWERS_EACH + 1), chance.randrange(CONCEPTS)
        time, knows = YEAR_BEGINS + YEAR * first / count, chance.random() < 0.35
        for _answer in range(min(SITTING, count - first)):
            correct = chance.random() < (0.9 if knows else 0.25)
            item = concept * ITEMS_EACH + chance.randrange(ITEMS_EACH)
            time += timedelta(seconds=chance.randint(5, 90))
            yield f"S{learner:05},개념 {concept},{correct:d},Q{item},{time:%Y-%m-%d %H:%M:%S}\n"
            knows = knows or chance.random() < learning_rates[concept]


if __name__ == "__main__":
    sys.stdout.writelines(lines(int(sys.argv[1])))
