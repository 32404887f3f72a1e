"""run_bkt → diagnose → recommend. The steps only read; `actions` stores what they conclude."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, TypedDict

from django.utils import translation

from agents.feedback.evidence import Advice, Diagnosis, Estimate, Evidence
from agents.feedback.wording import word
from agents.models import Query
from classroom.models import Learner
from knowledge import graph
from tracing.models import Level
from tracing.selectors import masteries_of, thresholds_of

if TYPE_CHECKING:
    from langgraph.graph.state import CompiledStateGraph

# The level alone picks the query, and `unknown` has none.
QUERIES: dict[str, tuple[Query, Callable[[int], list[graph.Found]]]] = {
    Level.LOW: (Query.PREREQUISITES, graph.get_prerequisites),
    Level.MID: (Query.CURRENT, graph.get_current_concept),
    Level.HIGH: (Query.ADVANCED, graph.get_advanced_concepts),
}
_URGENCY: list[str] = [Level.LOW, Level.MID, Level.HIGH, Level.UNKNOWN]


class State(TypedDict, total=False):
    learner: Learner
    language: str
    estimates: list[Estimate]
    diagnoses: list[Diagnosis]
    advice: list[Advice]


def advise(learner: Learner, language: str) -> list[Advice]:
    """Advice on every concept that the learner has answered, the most useful first."""
    from langsmith import tracing_context

    # LangGraph would send the state to LangSmith if another program's variables were in the environment.
    with tracing_context(enabled=False):
        return _pipeline().invoke({"learner": learner, "language": language})["advice"]


def run_bkt(state: State) -> State:
    """Mastery is advanced with each answer, so its current value only has to be read."""
    estimates = [
        Estimate(
            concept=graph.Node(row.concept.pk, row.concept.code, row.concept.name, row.concept.name_en),
            attempts=row.attempts,
            p_know=row.p_know,
            p_learn=row.p_learn,
            p_guess=row.p_guess,
            p_slip=row.p_slip,
            model_version_id=row.version_id,
        )
        for row in masteries_of(state["learner"])
    ]
    return {"estimates": estimates}


def diagnose(state: State) -> State:
    level = thresholds_of(state["learner"].classroom).level
    return {"diagnoses": [Diagnosis(each, level(each.attempts, each.p_know)) for each in state["estimates"]]}


def recommend(state: State) -> State:
    levels = {diagnosis.estimate.concept.pk: diagnosis.level for diagnosis in state["diagnoses"]}
    evidence = _most_useful_first([_ask_graph(diagnosis, levels) for diagnosis in state["diagnoses"]], levels)
    with translation.override(state["language"]):
        return {"advice": word(evidence, state["learner"].classroom, state["language"])}


def _ask_graph(diagnosis: Diagnosis, levels: dict[int, str]) -> Evidence:
    estimate, level = diagnosis.estimate, diagnosis.level
    if level not in QUERIES:
        return Evidence(estimate, level, query="", found=(), to_study=())
    name, query = QUERIES[level]
    found = tuple(query(estimate.concept.pk))
    lacking = [each.node for each in found if levels.get(each.node.pk) != Level.HIGH]
    lacking.sort(key=lambda node: _URGENCY.index(levels.get(node.pk, Level.UNKNOWN)))
    return Evidence(estimate, level, name, found, tuple(lacking))


def _most_useful_first(evidence: list[Evidence], levels: dict[int, str]) -> list[Evidence]:
    """Weak concepts lead: first those that wait on no other weak one, and that most others wait on."""
    waits_on = {
        each.concept.pk: [node.pk for node in each.to_study if levels.get(node.pk) == Level.LOW]
        for each in evidence
        if each.level == Level.LOW
    }
    holds_up = Counter(pk for prerequisites in waits_on.values() for pk in prerequisites)

    def rank(each: Evidence) -> tuple[int, bool, int, bool, float, str]:
        pk = each.concept.pk
        leads_nowhere = each.level == Level.HIGH and not each.to_study
        urgency = _URGENCY.index(each.level)
        return (
            urgency,
            bool(waits_on.get(pk)),
            -holds_up[pk],
            leads_nowhere,
            each.estimate.p_know,
            each.concept.code,
        )

    return sorted(evidence, key=rank)


@cache
def _pipeline() -> "CompiledStateGraph[State]":
    from langgraph.graph import START, StateGraph  # Over a second to import.

    steps = StateGraph(State).add_sequence([run_bkt, diagnose, recommend])
    return steps.add_edge(START, "run_bkt").compile(name="tutor_pipeline")
