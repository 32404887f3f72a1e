"""The methods appendix: what a paper has to report, from the records and not from the configuration."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from django.db.models import Count, Max, Min, QuerySet

from agents.models import ModelCall, Purpose, SystemPrompt
from classroom.models import LessonRun, Mode
from research.coding.models import Sample
from research.consent.models import Consent
from research.consent.selectors import learners_with_consent, rule_in_words
from research.export.chains import Head, first_fault
from research.export.columns import Record, Row
from research.export.formats.markdown import grid, inline, verbatim
from research.export.scope import Scope
from research.export.tables.base import Table
from research.fidelity.checks import CHECKS
from research.fidelity.display import readings
from research.fidelity.selectors import hidden_misses
from research.protocol.changes import activity_names, lesson_label
from research.protocol.models import Protocol
from research.protocol.selectors import history

Data = Sequence[tuple[Table, list[Row]]]


def software_version() -> str:
    try:
        return version("tutorgate")
    except PackageNotFoundError:
        return "unknown (not installed as a package)"


def methods(scope: Scope, data: Data, checks: Sequence[Record], heads: Sequence[Head]) -> str:
    sections = {
        "Protocol": _protocol(scope),
        "Allocation": _allocation(scope),
        "Consent": _consent(scope),
        "Models": _models(scope),
        "System prompts and instructions": _prompts(scope),
        "Model checks": _model_checks(checks),
        "Fidelity": _fidelity(scope),
        "Coding": _coding(scope, data),
        "Summaries by arm": _summaries(scope, data),
        "Event log": _chains(scope, heads),
    }
    blocks = [
        f"# Methods appendix: {inline(scope.study.name)}",
        f"Data as of {inline(scope.taken_at)}, from TutorGate {software_version()}. All times are UTC.",
    ]
    for title, section in sections.items():
        blocks += [f"## {title}", *section]
    return "\n\n".join(blocks) + "\n"


def _protocol(scope: Scope) -> Iterator[str]:
    past = history(scope.study)
    if not past.original:
        yield "No protocol was frozen, so nothing held the model, the prompt or the lessons fixed."
        return
    yield from _terms(past.original)
    runs = LessonRun.objects.filter(classroom__in=scope.classrooms)
    if early := runs.filter(opened_at__lt=past.original.frozen_at).count():
        yield f"**Lessons opened before the protocol was frozen: {early}.** Their data is included."
    yield "### Amendments"
    if not past.amendments:
        yield "None."
    for amendment in past.amendments:
        yield f"#### Amendment {amendment.number}, {inline(amendment.made_at)}"
        yield f"Reason: {inline(amendment.reason)}"
        for change in amendment.changes:
            yield f"Changed: {inline(change.subject)}"
            yield verbatim("\n".join(f"{sign} {line}" for sign, line in change.lines))


def _terms(protocol: Protocol) -> Iterator[str]:
    yield grid(
        ["Term", "As first frozen"],
        [
            ("Frozen", protocol.frozen_at),
            ("Provider", protocol.provider),
            ("Model id", protocol.model_id),
            ("Temperature", "not sent" if protocol.temperature is None else str(protocol.temperature)),
            ("SHA-256 of the system prompt", protocol.system_prompt_hash),
            ("SHA-256 of all the terms", protocol.digest),
            *((f"Between lessons, {arm}", activity_names(names)) for arm, names in protocol.between.items()),
        ],
    )
    yield grid(
        ["Lesson", "Version", "Tags", "Treatment", "Control"],
        [
            (
                lesson_label(lesson),
                lesson["version"],
                ", ".join(" / ".join(filter(None, tag)) for tag in lesson["tags"]),
                *(
                    f"{Mode(lesson[f'{arm}_mode']).label}; also: {activity_names(lesson['activities'][arm])}"
                    for arm in ("treatment", "control")
                ),
            )
            for lesson in protocol.lessons
        ],
    )


def _allocation(scope: Scope) -> Iterator[str]:
    past = history(scope.study)
    yield grid(
        ["Time", "Method", "Seed", "Stratified by school", "Arms by classroom id", "Reason"],
        [
            (
                each.created_at,
                each.get_method_display(),
                each.seed,
                each.is_stratified,
                ", ".join(f"{given['classroom']}: {given['arm']}" for given in each.assignments),
                each.reason,
            )
            for each in past.allocations
        ],
        if_empty="No allocation was recorded: each classroom's arm was set by hand.",
    )
    left_out = scope.study.classrooms.exclude(pk__in=scope.classrooms).order_by("pk")
    if unallocated := [str(each.pk) for each in left_out if not each.is_rehearsal]:
        yield f"**Left out because they are in no allocation: classroom ids {', '.join(unallocated)}.**"
    yield f"Classrooms left out as rehearsals: {left_out.filter(is_rehearsal=True).count()}."
    if past.rehearsal_marks:
        yield grid(
            ["Time", "Classroom id", "Marked as a rehearsal", "Already had data", "Reason"],
            [
                (m.created_at, m.classroom_id, m.is_rehearsal, m.had_data, m.reason)
                for m in past.rehearsal_marks
            ],
        )


def _consent(scope: Scope) -> Iterator[str]:
    learners = learners_with_consent(scope.study).filter(classroom__in=scope.classrooms)
    counts = Counter(learners.values_list("classroom__condition", "consent"))
    yield grid(
        ["Arm", *map(str, Consent.Status.labels), "No record"],
        [
            (arm, *(counts[arm, status] for status in [*Consent.Status.values, None]))
            for arm in ("treatment", "control")
        ],
    )
    yield f"Only consenting learners appear in the tables. {rule_in_words(scope.shared_work.rule)}"
    yield (
        "Answers, reasons and ledger copies are withheld with the text that they respond to, and so is any"
        " text that screening flagged, unless the teacher marked the flag as mistaken."
    )


def _calls(scope: Scope) -> QuerySet[ModelCall]:
    return ModelCall.objects.filter(classroom__in=scope.classrooms)


def _grouped(calls: QuerySet[ModelCall], *fields: str) -> QuerySet[Any, Any]:
    groups = calls.values_list(*fields).annotate(Count("pk"), first=Min("created_at"), last=Max("created_at"))
    return groups.order_by("first")


def _models(scope: Scope) -> Iterator[str]:
    yield grid(
        ["Purpose", "Provider", "Requested", "Returned", "Temperature", "Calls", "First", "Last"],
        _grouped(_calls(scope), "purpose", "provider", "requested_model", "returned_model", "temperature"),
        if_empty="No model was called.",
    )


def _prompts(scope: Scope) -> Iterator[str]:
    used = SystemPrompt.objects.filter(calls__classroom__in=scope.classrooms).annotate(uses=Count("calls"))
    wordings = {
        (each.purpose, each.text): f"Calls: {each.uses}. SHA-256: `{each.sha256}`"
        for each in used.order_by("pk")
    }
    for protocol in scope.study.protocols.exclude(frozen_at=None):
        unused = f"Frozen and not yet used. SHA-256: `{protocol.system_prompt_hash}`"
        wordings.setdefault((Purpose.LESSON_ANSWER.value, protocol.system_prompt), unused)
    if not wordings:
        yield "None was frozen or used."
    for (purpose, text), note in wordings.items():
        yield from (f"### System prompt: {Purpose(purpose).label}", note, verbatim(text))

    lesson_calls = _calls(scope).filter(purpose=Purpose.LESSON_ANSWER)
    for field, title in [
        ("format_instruction", "Format instruction"),
        ("retry_instruction", "Retry instruction"),
    ]:
        for text, count, *_span in _grouped(lesson_calls.exclude(**{field: ""}), field):
            yield from (
                f"### {title}",
                f"Added to the system prompt, outside its hash. Calls: {count}.",
                verbatim(text),
            )


def _model_checks(checks: Sequence[Record]) -> Iterator[str]:
    yield grid(
        ["Report", "Started", "Protocol version", "Model", "Returned", "Probes", "Result", "Asked back"],
        [
            (
                f"model_checks/{check['id']}.json",
                check["started_at"],
                check["protocol_version"],
                check["model"],
                ", ".join(check["returned_models"]),
                f"{check['probe_set']['file'] or 'default'} v{check['probe_set']['version']}",
                check["status"],
                check["asked_back"],
            )
            for check in checks
        ],
        if_empty="The model was not checked for this study.",
    )


def _fidelity(scope: Scope) -> Iterator[str]:
    report = scope.fidelity
    parts = [report, *report["by_arm"]]
    yield grid(
        ["Measure", "Expected", "Study", *(part["arm"].capitalize() for part in report["by_arm"])],
        [
            (
                across[0].check.label,
                across[0].check.expected,
                *(f"{r.value} ({r.detail})" if r.detail else r.value for r in across),
            )
            for across in zip(*map(readings, parts), strict=True)
        ],
    )
    yield "These count every team's lessons, whatever its consent. A dash means nothing to count."
    for key in report["misses"]:
        yield f"**Missed: {CHECKS[key].label}.** {CHECKS[key].meaning}"
    for check, names in hidden_misses(report):
        yield f"**Met overall, but missed in {inline(', '.join(names))}: {check.label}.** {check.meaning}"


def _coding(scope: Scope, data: Data) -> Iterator[str]:
    samples = Sample.objects.filter(codebook__study=scope.study).annotate(Count("items")).order_by("pk")
    if not samples:
        yield "No sample was drawn."
        return
    yield grid(
        ["Sample", "Texts", "Codebook version", "Seed", "Population", "Drawn", "Closed"],
        samples.values_list(
            "pk", "text_kind", "codebook__version", "seed", "population", "items__count", "closed_at"
        ),
    )
    yield _excerpt(
        data, "agreement", "sample_id", "part", "dimension", "statistic", "count", "value", "low", "high"
    )
    for dimension in {each.pk: each for sample in samples for each in sample.dimensions}.values():
        yield f"### {inline(dimension.name)} ({inline(dimension.key)}). {dimension.codebook}"
        yield f"{dimension.scale.capitalize()}. {inline(dimension.definition)}"
        yield grid(
            ["Value", "Category", "Definition"],
            [(value, each["label"], each["definition"]) for value, each in enumerate(dimension.categories)],
        )


def _summaries(scope: Scope, data: Data) -> Iterator[str]:
    summary = scope.summaries
    yield summary["method"]
    yield _excerpt(
        data, "summaries", "label", "arm", "classrooms", "mean", "sd", "difference", "low", "high", "p_value"
    )
    yield from dict.fromkeys(measure["note"] for measure in summary["measures"] if measure["note"])


def _chains(scope: Scope, heads: Sequence[Head]) -> Iterator[str]:
    faults = {pk: first_fault(classroom) for pk, classroom in scope.classrooms.items()}
    yield grid(
        ["Classroom id", "Classroom", "Events", "Hash of the last", "Check"],
        [(*head, fault.message if (fault := faults[head.classroom_id]) else "Whole") for head in heads],
    )
    yield "`verify_events --against` with this archive shows whether a log was later cut short or rewritten."


def _excerpt(data: Data, name: str, *columns: str) -> str:
    table, rows = next(each for each in data if each[0].name == name)
    records: Iterator[Record] = (dict(zip(table.header, row, strict=True)) for row in rows)
    return grid(columns, ([record[column] for column in columns] for record in records))
