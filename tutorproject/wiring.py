"""When this happens, these run: every signal that the project listens to.

Code calls a function directly wherever it may import it. A signal is only for an app that must reach one
above it, and for what Django does without calling an action. Receivers run in the order listed, inside the
sender's transaction, and one that raises stops the rest.

What higher apps add to lower apps' admin pages is listed in `tutorproject.backoffice.admin`.
"""

from collections.abc import Callable
from typing import Any

from django.apps import apps
from django.contrib.auth.signals import user_logged_out
from django.db.models.signals import m2m_changed, post_delete, post_migrate, post_save, pre_migrate, pre_save
from django.dispatch import Signal

import classroom.gate.triggers
import knowledge.graph_copy.triggers
from agents.assistant.actions.documents import queue_provider_work
from agents.calls.actions import redaction
from agents.courses.actions import supply_for_run
from agents.models import Feedback, PipelineTrace, Turn
from classroom.lessons.actions.courses import install_shipped_courses
from classroom.models import Answer, Demonstration, LessonRun, PromptVersion, User
from classroom.people import account_changes
from classroom.people.actions.merging import learners_merging
from classroom.safety.actions.copies import redacted
from classroom.safety.scrubbing import clearing_copies
from core.processes.commands import has_pending_migrations
from knowledge.calculators.actions import seed_tax_rules
from knowledge.curricula.actions.curricula import (
    curriculum_changed,
    install_default_curriculum,
    install_starter_curriculum,
)
from knowledge.curricula.actions.graph_import import concept_merged, concept_merging
from knowledge.graph_copy.actions import start_following
from knowledge.items.actions.items import (
    discard_picture,
    item_concept_changed,
    item_key_changed,
    item_retired,
)
from knowledge.library.actions import document_ready
from knowledge.library.savings.actions.papers import read_outdated_papers
from knowledge.models import Item
from research.consent.actions.merging import check_consent, keep_one_form_order
from research.consent.journal import note_merge
from tracing.attempts.actions.carry_over import carry_over
from tracing.attempts.actions.merging import join_histories
from tracing.mastery.actions.replay import replay_stale_mastery
from tracing.practice.actions import corrections
from tracing.versions.actions.activation import refresh_after_merge
from tracing.versions.actions.choices import hold_through_merge


def connect() -> None:
    # A text is erased.
    when(redacted, redaction.erase_answer_from_ledger, sender=Answer)
    when(redacted, redaction.erase_question_from_ledger, sender=PromptVersion)
    when(redacted, redaction.erase_question_from_ledger, sender=Demonstration)
    when(redacted, redaction.erase_turn_from_ledger, sender=Turn)
    when(redacted, redaction.erase_feedback_texts, sender=Feedback)
    when(redacted, redaction.erase_steps, sender=PipelineTrace)
    when(clearing_copies, clear_old_copies)

    # Two learners become one. The study's checks come first, since they may refuse.
    when(learners_merging, check_consent, keep_one_form_order, join_histories, note_merge)

    # A curriculum, an item or a library changes.
    when(curriculum_changed, carry_over)
    when(concept_merging, hold_through_merge)
    when(concept_merged, refresh_after_merge)
    when(item_key_changed, corrections.regrade)
    when(item_concept_changed, corrections.move_answers)
    when(item_retired, corrections.take_off_screens)
    when(post_delete, discard_picture, sender=Item)
    when(document_ready, queue_provider_work)

    # A lesson is opened.
    when(post_save, supply_for_run, sender=LessonRun)

    # Django changes an account, or the teachers of a classroom, or the researchers or coders of a study.
    when(user_logged_out, account_changes.close_signed_out_sockets)
    when(pre_save, account_changes.note_account_change, sender=User)
    when(post_save, account_changes.recheck_saved_account, sender=User)
    for table in account_changes.ROLE_OF_TABLE:
        when(m2m_changed, account_changes.note_role_change, sender=table)

    # Django sends these once for each app that has models, so one app stands for all.
    when(pre_migrate, before_migrating, sender=apps.get_app_config("classroom"))
    when(post_migrate, after_migrating, sender=apps.get_app_config("classroom"))


def when(signal: Signal, *receivers: Callable[..., Any], sender: object = None) -> None:
    for receiver in receivers:
        signal.connect(receiver, sender)


def before_migrating(*, plan: list[Any], **_signal: Any) -> None:
    if plan:  # SQLite cannot rebuild a table that a trigger writes to.
        knowledge.graph_copy.triggers.drop_triggers()


def after_migrating(**_signal: Any) -> None:
    classroom.gate.triggers.install_triggers()
    if has_pending_migrations():  # The tables are not yet those that the models describe.
        return
    install_shipped_courses()
    install_starter_curriculum()
    install_default_curriculum()
    start_following()
    read_outdated_papers()
    seed_tax_rules()
    replay_stale_mastery()


def clear_old_copies(**_signal: Any) -> set[str]:
    from tutorproject.backups import old_copies  # Every process loads this module, and few of them erase.

    return old_copies.clear()
