"""Every table of an export, in the order of the workbook's sheets."""

from research.export.tables import activities, gate, learning, logs, outcomes, people, results

TABLES = [
    people.classrooms,
    people.teams,
    people.learners,
    people.memberships,
    people.lesson_runs,
    gate.prompts,
    gate.reviews,
    gate.teacher_prompts,
    gate.answers,
    activities.judgments,
    activities.reflections,
    activities.self_taggings,
    activities.peer_returns,
    activities.tags,
    outcomes.test_answers,
    outcomes.ratings,
    outcomes.final_codes,
    learning.attempts,
    learning.mastery,
    learning.feedback,
    learning.library_turns,
    logs.model_calls,
    logs.events,
    results.fidelity,
    results.classroom_means,
    results.summaries,
    results.agreement,
]
