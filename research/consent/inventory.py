"""Every table that can hold text, as a committee is told of it. A test fails when one is missing."""

from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

_ERASED = _("The text is erased. Counts, times and decisions stay.")
_NO_WORDS = _("Stays. It holds none of a pupil's words.")


class Holding(NamedTuple):
    content: Any
    on_erasure: Any
    tables: str


HOLDINGS = [
    Holding(
        _(
            "What teams write in lessons (prompts, judgments, reflections, reasons for other teams),"
            " teachers' reasons and prompts, and the model's answers"
        ),
        _ERASED,
        """classroom.PromptVersion classroom.Judgment classroom.Reflection classroom.PeerReturn
        classroom.Review classroom.Demonstration classroom.Answer""",
    ),
    Holding(
        _("Questions put to the library by a team or a learner, with their answers and quotations"),
        _ERASED,
        "agents.Turn agents.Citation",
    ),
    Holding(_("Teachers' own questions to a library, with their answers"), _NO_WORDS, "agents.TrialQuestion"),
    Holding(
        _("Teachers' own tries of a lesson, and drafts of lessons that they asked the model for"),
        _("Deleted after a day in any case."),
        "agents.LessonTrial agents.LessonDraft",
    ),
    Holding(
        _("Each learner's typed practice answers and written test answers"),
        _ERASED,
        "tracing.Exercise research.TestAnswer",
    ),
    Holding(_("Teachers' notes on alerts"), _ERASED, "classroom.AlertNote"),
    Holding(_("Feedback written for each learner"), _ERASED, "agents.Feedback agents.ConceptFeedback"),
    Holding(
        _(
            "The ledger of everything sent to and received from a model, traces of each run,"
            " and errors of jobs"
        ),
        _ERASED,
        "agents.ModelCall agents.PipelineTrace agents.TraceStep agents.TraceRating core.Job",
    ),
    Holding(
        _("Replies to other systems' writes, kept for a day so that a repeated request changes nothing"),
        _ERASED,
        "integrations.StoredReply",
    ),
    Holding(
        _("Right and wrong marks that another system sent for an estimate, with no learner named"),
        _("Deleted within minutes in any case."),
        "tracing.Inference",
    ),
    Holding(
        _("Export archives, as files"),
        _("Files that hold erased text are deleted. The list of exports stays."),
        "research.Archive",
    ),
    Holding(
        _(
            "Learner codes, teams, sign-in cards, consent, right and wrong marks, tags and estimates of"
            " mastery. Imported answer and consent files are not kept."
        ),
        _NO_WORDS,
        """classroom.Learner classroom.Card classroom.SelfTagging research.Consent tracing.Attempt
        tracing.ImportBatch tracing.StoredCurves tracing.ModelVersion tracing.StoredModel
        tracing.ConceptParameters tracing.Mastery""",
    ),
    Holding(
        _("The event log (ids, times and salted digests), the guard's findings, and receipts of erasures"),
        _("Stays, in its order and verifiable. The salts go, so a digest says nothing of erased text."),
        "classroom.Event core.JournalEntry agents.AnswerGuard research.Erasure",
    ),
    Holding(
        _(
            "The study's protocol, tests, model checks, codebook and ratings. Samples point at"
            " texts and copy none."
        ),
        _NO_WORDS,
        """classroom.Study research.Protocol research.Allocation research.RehearsalMark research.TestQuestion
        research.Dimension research.Sample research.CodingTask
        research.ModelCheck research.ProbeSet agents.PromptPin classroom.StudySlot""",
    ),
    Holding(
        _("Teaching material: lessons, concepts, questions, library documents and system prompts"),
        _NO_WORDS,
        """classroom.Course classroom.Lesson knowledge.Curriculum knowledge.Concept knowledge.FormerLabel
        knowledge.Item tracing.Quiz library.Library library.Document library.Chunk vectors.ChunkVector
        savings.Paper savings.Fact agents.SystemPrompt""",
    ),
    Holding(
        _(
            "Schools and classrooms; adults' accounts (name, email, hashed password), their sign-ins with"
            " network addresses and their changes in the admin; sessions and the server's own settings"
        ),
        _NO_WORDS,
        """classroom.School classroom.Classroom classroom.User admin.LogEntry axes.AccessAttempt
        axes.AccessLog axes.AccessFailureLog sessions.Session auth.Group auth.Permission
        contenttypes.ContentType core.Topic classroom.ErasedDraft agents.ModelProfile agents.LangfuseContact
        agents.ModelPin integrations.ApiKey integrations.Ticket integrations.Webhook integrations.Delivery""",
    ),
]
