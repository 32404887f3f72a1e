"""Which faults a run meets, and in which order. The seed alone decides."""

from dataclasses import dataclass
from random import Random

from benchmarks.fault_drills.provider import FAILURES
from benchmarks.fault_drills.tripwire import MOMENTS, STAGES, Aim

SERVICES = ("redis", "postgres")
FAULTS_PER_LESSON = 5
# More than one pass through any stage makes, so that each of its statements can be the one.
MOST_STATEMENTS = {"submit": 40, "review": 40, "claim": 6, "record": 20}
LONGEST_COMMIT_SECONDS = 0.002


@dataclass(frozen=True)
class Kill:
    aim: Aim
    cold: bool


@dataclass(frozen=True)
class Restart:
    service: str
    down_seconds: float


@dataclass(frozen=True)
class BadProvider:
    # What each of the next calls meets.
    failures: tuple[str, ...]


Fault = Kill | Restart | BadProvider


def kills(count: int, cold: int, random: Random) -> list[Fault]:
    """Every stage gets an equal share, and so does every moment within a stage."""
    shift, planned = random.randrange(len(MOMENTS)), []
    for index in range(count):
        lap, place = divmod(index, len(STAGES))
        stage, moment = STAGES[place], MOMENTS[(shift + lap + place) % len(MOMENTS)]
        skip = random.randrange(MOST_STATEMENTS[stage] if moment == "at a statement" else 3)
        delay = random.uniform(0, LONGEST_COMMIT_SECONDS) if moment == "during the commit" else 0
        planned.append(Kill(Aim(stage, moment, skip, delay), cold=index < cold))
    return planned


def restarts(count: int, random: Random) -> list[Fault]:
    return [Restart(service, random.uniform(0.5, 3)) for service in SERVICES * count]


def bad_providers(random: Random) -> list[Fault]:
    """Enough failures in a row that some answers use up their tries, and a team has to press "Try again"."""
    return [BadProvider((failure,) * random.randint(9, 12)) for failure in FAILURES]


def in_lessons(faults: list[Fault], random: Random) -> list[list[Fault]]:
    mixed = random.sample(faults, len(faults))
    return [mixed[start : start + FAULTS_PER_LESSON] for start in range(0, len(mixed), FAULTS_PER_LESSON)]
