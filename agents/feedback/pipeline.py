"""run_bkt → diagnose → recommend. The steps only read; `actions` stores what they conclude."""

from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from django.utils import translation

from agents import observability
from agents.feedback.composer import compose, compose_opening
from agents.feedback.diagnosis import diagnose_all
from agents.feedback.evidence import Advice, Diagnosis, Estimate, Evidence, Words
from agents.feedback.grounding.briefs import advice_brief, opening_brief
from agents.feedback.opening import Opening, opening_of
from agents.feedback.recommendation import Recommender, most_useful_first
from agents.feedback.wording import MAX_WORDED, Reply, Writer
from agents.models import Feedback, PipelineTrace, Purpose
from classroom.models import Learner
from knowledge import graph
from tracing.mastery.selectors import masteries_of, thresholds_of

if TYPE_CHECKING:
    from langgraph.graph.state import CompiledStateGraph


OPENING_KEY = 0


class Written(NamedTuple):
    opening: Opening | None
    opening_words: Words
    advice: list[Advice]


class State(TypedDict, total=False):
    feedback: Feedback
    estimates: list[Estimate]
    diagnoses: list[Diagnosis]
    written: Written


def advise(feedback: Feedback) -> tuple[Written, PipelineTrace]:
    """Advice on every concept that the learner has answered, the most useful first, and the run's trace."""
    from langsmith import tracing_context

    learner = feedback.learner
    given = {"learner": learner.pk, "language": feedback.language}
    with (
        observability.trace("tutor_pipeline", classroom=learner.classroom, input=given) as run,
        # LangGraph would send the state to LangSmith if another program's variables were in the environment.
        tracing_context(enabled=False),
    ):
        written = _pipeline().invoke({"feedback": feedback})["written"]
        run.output = [
            {"concept": each.evidence.concept.code, "level": each.evidence.level, "text": each.words.text}
            for each in written.advice
        ]
    return written, run.record


def estimates_of(learner: Learner) -> list[Estimate]:
    """Mastery is advanced with each answer, so its current value only has to be read."""
    thresholds = thresholds_of(learner.classroom)
    return [
        Estimate(
            concept=graph.Node(row.concept.pk, row.concept.code, row.concept.name, row.concept.name_en),
            attempts=row.attempts,
            p_know=row.p_know,
            p_learn=row.p_learn,
            p_guess=row.p_guess,
            p_slip=row.p_slip,
            model_version_id=row.version_id,
            is_proven=row.is_proven,
            awaits_proof=thresholds.awaits_proof(row.attempts, row.p_know, row.is_proven),
        )
        for row in masteries_of(learner)
    ]


def run_bkt(state: State) -> State:
    learner = state["feedback"].learner
    with observability.step("run_bkt", input={"learner": learner.pk}) as step:
        estimates = estimates_of(learner)
        step.output = _as_json(estimates)
    return {"estimates": estimates}


def diagnose(state: State) -> State:
    feedback = state["feedback"]
    with (
        observability.step("diagnose", input=_as_json(state["estimates"])) as step,
        translation.override(feedback.language),
    ):
        diagnoses = diagnose_all(
            state["estimates"],
            feedback.learner.classroom,
            feedback.language,
            use_model=feedback.uses_model,
            model_decides=feedback.model_decides_level,
        )
        step.output = [
            {
                "concept": each.estimate.concept.code,
                "threshold_level": each.threshold_level,
                "model_level": each.model_level or None,
                **vars(each.explanation),
            }
            for each in diagnoses
        ]
    return {"diagnoses": diagnoses}


def recommend(state: State) -> State:
    feedback = state["feedback"]
    diagnoses = {each.estimate.concept: each for each in state["diagnoses"]}
    levels = {concept.code: each.level for concept, each in diagnoses.items()}
    with observability.step("recommend", input=levels) as step, translation.override(feedback.language):
        recommender = Recommender(
            {concept.pk: each.level for concept, each in diagnoses.items()}, feedback.learner
        )
        with graph.session():
            evidence = most_useful_first([recommender.evidence_for(each) for each in state["estimates"]])
        opening = opening_of(feedback.learner, evidence)
        worded = _worded(feedback, opening, evidence) if feedback.uses_model else {}
        opening_words = worded.get(OPENING_KEY) or Words(compose_opening(opening) if opening else "")
        advice = [
            Advice(diagnoses[each.concept], each, worded.get(key) or Words(compose(each)))
            for key, each in enumerate(evidence, 1)
        ]
        step.output = [
            {
                "concept": each.evidence.concept.code,
                "query": each.evidence.query or None,
                "related": [found.node.code for found in each.evidence.found],
                **vars(each.words),
            }
            for each in advice
        ]
    return {"written": Written(opening, opening_words, advice)}


def _worded(feedback: Feedback, opening: Opening | None, evidence: list[Evidence]) -> dict[int, Words]:
    writer = Writer(Purpose.FEEDBACK, Reply, feedback.learner.classroom, feedback.language)
    is_earlier_prompt = bool(writer.word_list)
    briefs = {
        key: advice_brief(each, with_chance=is_earlier_prompt)
        for key, each in enumerate(evidence[:MAX_WORDED], 1)
    }
    if opening and not is_earlier_prompt:
        briefs[OPENING_KEY] = opening_brief(opening)
    return writer.word(briefs)


def _as_json(estimates: list[Estimate]) -> list[dict[str, Any]]:
    return [{**vars(each), "concept": each.concept.code} for each in estimates]


@cache
def _pipeline() -> "CompiledStateGraph[State]":
    from langgraph.graph import START, StateGraph  # Over a second to import.

    steps = StateGraph(State).add_sequence([run_bkt, diagnose, recommend])
    return steps.add_edge(START, "run_bkt").compile(name="tutor_pipeline")
