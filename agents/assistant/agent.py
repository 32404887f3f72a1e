"""The ReAct loop: think → act → think … → check, with one retry if nothing can be shown.

Code has already chosen the subject.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from django.conf import settings
from django.utils import translation
from pydantic import ValidationError

from agents.assistant import grounding
from agents.assistant.answers import Answer
from agents.assistant.composer import decline
from agents.assistant.evidence import Evidence, Rejected, as_data
from agents.assistant.focus import Focus
from agents.assistant.inquiry import Inquiry
from agents.assistant.memory import Memory
from agents.assistant.savings.tool import savings_tools
from agents.assistant.tools import FinalAnswer, LibraryTool, tools_for
from agents.calls.ledger import (
    CallFailed,
    Erased,
    ModelNotReady,
    OverCap,
    call_model,
    json_object_in,
    message_of,
)
from agents.calls.moderation import screen_model_words
from agents.calls.profiles import profile_for
from agents.calls.providers import Message, ToolCall
from agents.models import Purpose, Turn
from core.errors import Refusal

if TYPE_CHECKING:
    from langgraph.graph.state import CompiledStateGraph

MAX_TOOL_ROUNDS = 4
MAX_CALLS_A_ROUND = 4
LONGEST_RECALLED_ANSWER = 1200
NOT_RUN = {"error": f"Not run. Make {MAX_CALLS_A_ROUND} calls at most, and answer only after their results."}

Fallback = Turn.Fallback


class Exchange(NamedTuple):
    # None outside a classroom.
    turn: int | None
    question: str
    answer: str


@dataclass(frozen=True)
class Task:
    inquiry: Inquiry
    focus: Focus
    memory: Memory
    evidence: Evidence
    tools: dict[str, type[LibraryTool]]
    # The turns whose words the messages hold.
    turns: list[int]


class State(TypedDict, total=False):
    task: Task
    messages: list[Message]
    rounds: int
    # Why the first answer was turned down.
    rejection: str
    answer: Answer


def run_agent(
    inquiry: Inquiry, question: str, focus: Focus, memory: Memory, history: Sequence[Exchange]
) -> Answer:
    """Run the agent. A claim that fails its checks is replaced by its quote. May raise `Rejected`."""
    if inquiry.is_private:
        raise Rejected(
            Fallback.UNSCREENED if inquiry.turn and not inquiry.turn.is_flagged else Fallback.FLAGGED
        )
    from langsmith import tracing_context

    evidence = Evidence(
        said=[*(each.question for each in history), question, *memory.figures.values()],
        figures=memory.moved_to(focus.subject).figures,
    )
    if focus.subject and not focus.surveyed:
        evidence.subjects.append(focus.subject)
    request = {
        "language": dict(settings.LANGUAGES)[str(translation.get_language())[:2]],
        "earlier": [
            {"question": each.question, "answer": each.answer[:LONGEST_RECALLED_ANSWER]} for each in history
        ],
        "question": question,
        "subject": focus.subject.title if focus.subject else None,
        **evidence.show(focus.findings, with_candidates=focus.surveyed),
    }
    tools = tools_for(focus) | savings_tools(inquiry, focus)
    turns = [each.turn for each in history if each.turn] + ([inquiry.turn.pk] if inquiry.turn else [])
    start = State(
        task=Task(inquiry, focus, memory, evidence, tools, turns),
        messages=[Message("user", as_data(request))],
        rounds=0,
    )
    # LangGraph would send the state to LangSmith if another program's variables were in the environment.
    with tracing_context(enabled=False):
        return _graph().invoke(start)["answer"]


def think(state: State) -> State:
    task, inquiry = state["task"], state["task"].inquiry
    inquiry.report(Turn.Activity.THINKING)
    offered = [*(each.tool() for each in task.tools.values()), FinalAnswer.tool()]
    try:
        with inquiry.step("think"):
            call = call_model(
                Purpose.LIBRARY_ANSWER,
                "",
                classroom=inquiry.classroom,
                turn=inquiry.turn,
                earlier=state["messages"],
                tools=offered,
                is_erased=Turn.objects.filter(pk__in=task.turns).exclude(redacted_at=None).exists,
            )
    except Erased as error:
        raise Rejected(Fallback.FLAGGED) from error
    except (CallFailed, ModelNotReady) as error:
        raise Rejected(Fallback.OVER_CAP if isinstance(error, OverCap) else Fallback.CALL_FAILED) from error
    said = message_of(call)
    calls = said.tool_calls[:MAX_CALLS_A_ROUND]
    # An answer sent along with other calls was written before their results.
    calls = tuple(each for each in calls if each.name != FinalAnswer.name) or calls[:1]
    return {"messages": [*state["messages"], said if said.is_signed else said.with_only(calls)]}


def act(state: State) -> State:
    if state["rounds"] == MAX_TOOL_ROUNDS:
        raise Rejected(Fallback.LOOPED)
    rounds = state["rounds"] + 1
    calls = state["messages"][-1].tool_calls
    # A signed message goes back whole, so it may hold calls that are not run. Each still needs a result.
    run = [each for each in calls if each.name != FinalAnswer.name][:MAX_CALLS_A_ROUND]
    results = [
        Message(
            "tool",
            as_data(
                (_result_of(call, state["task"]) if call in run else NOT_RUN)
                | {"rounds_left": MAX_TOOL_ROUNDS - rounds}
            ),
            tool_call_id=call.id,
        )
        for call in calls
    ]
    return {"messages": [*state["messages"], *results], "rounds": rounds}


def check(state: State) -> State:
    task, reply = state["task"], state["messages"][-1]
    task.inquiry.report(Turn.Activity.CHECKING)
    with task.inquiry.step("check") as step:
        try:
            answer = _checked(reply, task)
        except Rejected as rejection:
            step.output = {"rejected": rejection.cause}
            if "rejection" in state:
                raise
            problem = f"That answer was turned down. {rejection} Call `answer` again."
            results = [Message("tool", problem, tool_call_id=call.id) for call in reply.tool_calls]
            retry = results or [Message("user", problem)]
            return {"messages": [*state["messages"], *retry], "rejection": rejection.cause}
    if "rejection" in state:
        writer = Turn.Writer.RETRY if answer.writer == Turn.Writer.MODEL else answer.writer
        answer = replace(answer, writer=writer, fallback=answer.fallback or state["rejection"])
    return {"answer": answer}


def _result_of(call: ToolCall, task: Task) -> dict[str, Any]:
    tools = task.tools
    if call.name not in tools:
        return {"error": f"The tools are: {', '.join([*tools, FinalAnswer.name])}."}
    with task.inquiry.step(call.name) as step:
        try:
            return (
                tools[call.name]
                .model_validate_json(call.arguments)
                .run(task.inquiry, task.focus, task.evidence)
            )
        except (ValidationError, Refusal) as error:
            step.error = type(error).__name__
            return {"error": _described(error)}


def _checked(reply: Message, task: Task) -> Answer:
    # A server without tool calls writes the same JSON as text.
    raw = reply.tool_calls[0].arguments if reply.tool_calls else reply.content
    try:
        offered = FinalAnswer.model_validate_json(json_object_in(raw))
    except ValidationError as error:
        raise Rejected(Fallback.UNREADABLE, _described(error)) from error
    if not offered.answerable:
        return replace(decline(task.focus, task.memory), writer=Turn.Writer.MODEL)
    if not offered.claims:
        raise Rejected(Fallback.UNREADABLE, "It has no claims.")
    checked: list[grounding.Checked] = []
    rejections: list[Rejected] = []
    for claim in offered.claims:
        try:
            checked.append(grounding.check(claim, task.evidence, task.inquiry.reader))
        except Rejected as rejection:
            rejections.append(rejection)
    if not checked:
        raise rejections[0]
    # A claim with no quote to stand in for it is left out.
    causes = [each.cause for each in checked if each.cause] + [each.cause for each in rejections]
    used = [done for each in checked for done in each.calculations]
    answer = Answer(
        list(dict.fromkeys(claim for each in checked for claim in each.claims)),
        [done for done in task.evidence.calculations.values() if done in used],
        answerable=True,
        writer=Turn.Writer.COMPOSER if all(each.cause for each in checked) else Turn.Writer.MODEL,
        fallback=next(iter(causes), ""),
    )
    _require_harmless(answer, task.inquiry)
    return replace(answer, memory=_memory_after(answer, task))


def _require_harmless(answer: Answer, inquiry: Inquiry) -> None:
    """Screen the model's own wording. Quotes are not screened, as the teacher chose the documents."""
    if own_words := "\n".join(claim.text for claim in answer.claims if not claim.is_quote):
        screening = screen_model_words(own_words, profile_for(inquiry.classroom).provider, inquiry.classroom)
        if not screening.is_clear:
            cause = Fallback.HARMFUL if screening.harmful else Fallback.UNCHECKED
            raise Rejected(cause, "Its wording could not be passed as fit for children.")


def _memory_after(answer: Answer, task: Task) -> Memory:
    """The memory for the next turn: the subject, or the list of subjects in the order cited."""
    found = (task.evidence.subject_with(source.document_id) for source in answer.sources)
    cited = list({each.title: each for each in found if each}.values())
    if task.focus.surveyed and len(cited) > 1 and not task.focus.is_chosen:
        return replace(task.memory.moved_to(None), listed=cited)
    is_settled = not cited or (task.focus.is_chosen and task.focus.subject)
    memory = task.memory.moved_to(task.focus.subject if is_settled else cited[0])
    return replace(memory, is_calculating=any(done.tool == "savings" for done in answer.calculations))


def _described(error: ValidationError | Refusal) -> str:
    if isinstance(error, Refusal):
        return str(error)
    return " ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors()[:3])


def _after_thinking(state: State) -> str:
    calls = state["messages"][-1].tool_calls
    return "act" if any(call.name != FinalAnswer.name for call in calls) else "check"


@cache
def _graph() -> "CompiledStateGraph[State]":
    from langgraph.graph import END, START, StateGraph  # Over a second to import.

    graph = StateGraph(State).add_node(think).add_node(act).add_node(check)
    graph.add_edge(START, "think").add_edge("act", "think")
    graph.add_conditional_edges("think", _after_thinking, ["act", "check"])
    graph.add_conditional_edges("check", lambda state: END if "answer" in state else "think", ["think", END])
    return graph.compile(name="library_assistant")
