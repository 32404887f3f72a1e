"""Code finds the passages, the model words a reply, and only sentences that pass their check are shown."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from django.conf import settings
from django.utils import translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from agents.answers.grounded import sentences
from agents.answers.grounded.coaching import Coaching
from agents.answers.grounded.markdown import markdown_of, sources_of
from agents.answers.grounded.material import Material
from agents.answers.grounded.sentences import FIXED, Kind, Sentence
from agents.answers.history import Exchange
from agents.answers.questions import Draft, Question
from agents.assistant import grounding
from agents.assistant.answers import Answer, Claim, Source
from agents.assistant.composer import introduction, why_only_quotes
from agents.assistant.courtesy import is_courtesy
from agents.assistant.evidence import Evidence, Rejected, as_data, harmless
from agents.assistant.figures import figures_of
from agents.assistant.language import language_of
from agents.assistant.links import without_links
from agents.assistant.memory import Subject
from agents.assistant.passages import set_out, source_of
from agents.assistant.tools import given_figures, passage_figures
from agents.calls.moderation import screen_model_words
from agents.calls.profiles import profile_for
from agents.models import ModelCall, Workaround
from classroom.labelling import Screening
from classroom.models import Style
from core.errors import Refusal
from core.language import Reader, Role, Unavailable

LONGEST_PUPIL_QUOTE = 200


def reply_from_documents(question: Question) -> tuple[Draft, Screening]:
    """Raises as `Question.send` does, and `ModelNotReady` if no document is left."""
    reader, history = Reader(settings.READING_MODELS), question.history()
    material = Material.of(question, reader)
    language = language_of(question.text, default=(translation.get_language() or "en")[:2])
    has_model = not profile_for(question.classroom).is_placeholder
    hindrance = reader.lacks(Role.SUPPORT) if has_model else None
    if hindrance or not has_model:
        with translation.override(language):
            claims = [
                *_quotes(question, material, history),
                *([why_only_quotes(hindrance)] if hindrance else []),
            ]
            return _draft(None, claims), Screening()

    reader.load_soon(Role.SUPPORT, Role.EMBEDDING)  # While the chat model writes.
    passages = material.passages_for(question, history)
    evidence = Evidence(
        said=[*(each.message for each in history), question.text],
        subjects=[Subject(hit.title, [hit.document_id]) for hit in passages],
    )
    shown = [evidence.add_passage(hit) | {"about": harmless(hit.title)} for hit in passages]
    call, offered = _ask(question, as_data({"passages": shown}))
    lesson = question.lesson
    set_by_teacher = [lesson.title, question.task, lesson.role, lesson.instructions, *lesson.rubric_phrases]
    figures = (
        given_figures(evidence) | passage_figures(evidence) | figures_of("\n".join(map(str, set_by_teacher)))
    )
    checker = _Checker(question, evidence, Coaching(material, figures))
    with translation.override(language):
        claims = checker.shown_for(offered) or _without_the_model(question, material, history)
        draft = _draft(call, claims)
    # Quotes are not screened, as the teacher chose the documents.
    screening = Screening()
    if own_words := "\n".join(checker.own_words):
        screening = screen_model_words(own_words, call.provider, question.classroom, question.context)
    return draft, screening


def _ask(question: Question, passages: str) -> tuple[ModelCall, list[Sentence]]:
    send = partial(question.send, passages, format_instruction=sentences.INSTRUCTION)
    call = send(schema=sentences.SCHEMA)
    if not sentences.sentences_in(call.reply):
        schema = None if Workaround.NO_SCHEMA in call.workarounds else sentences.SCHEMA
        with suppress(Refusal):
            call = send(schema=schema, retry_instruction=sentences.RETRY_INSTRUCTION)
    return call, sentences.sentences_in(call.reply)


def _draft(call: ModelCall | None, claims: list[Claim]) -> Draft:
    answer = Answer(list(dict.fromkeys(claims)))
    return Draft(call, [markdown_of(answer)], sources=sources_of(answer))


@dataclass
class _Checker:
    question: Question
    evidence: Evidence
    coaching: Coaching
    # What is shown of the model's own wording.
    own_words: list[str] = field(default_factory=list)

    def shown_for(self, offered: Sequence[Sentence]) -> list[Claim]:
        shown: list[Claim] = []
        passed: set[Kind] = set()
        for sentence in offered:
            with suppress(Rejected, Unavailable):
                shown += self._checked(sentence)
                passed.add(sentence.kind)
        if shown and self.question.lesson.style == Style.COACH and passed.isdisjoint({Kind.QUESTION, *FIXED}):
            shown.append(_coaching_question())
        return shown

    def _checked(self, sentence: Sentence) -> list[Claim]:
        if sentence.kind in FIXED:
            return [Claim(str(FIXED[sentence.kind]))]
        if sentence.kind == Kind.CLAIM:
            return self._claim(sentence)
        if sentence.kind == Kind.QUESTION:
            self.coaching.check_question(sentence.text)
            text = sentence.text
        elif her_words := self._her_words(sentence):
            text = f"“{her_words}” — {self._remark(sentence, her_words)}"
        else:
            return []
        self.own_words.append(text)
        return [Claim(text)]

    def _claim(self, sentence: Sentence) -> list[Claim]:
        checked = grounding.check(sentence, self.evidence, self.coaching.material.reader)
        if not checked.cause:
            self.own_words.append(sentence.text)
        elif self.question.lesson.style == Style.COACH:  # The whole quote may tell more than the hint did.
            return [_where_to_look(source) for claim in checked.claims for source in claim.sources]
        return checked.claims

    def _her_words(self, remark: Sentence) -> str:
        """From her latest message only, so that erasing an earlier one leaves no copy in a later reply."""
        span = grounding.span_of(remark.pupil_words, self.question.text)
        if not span or self.question.lesson.style not in (Style.COACH, Style.FEEDBACK):
            return ""
        return Truncator(" ".join(without_links(self.question.text[span]).split())).chars(LONGEST_PUPIL_QUOTE)

    def _remark(self, remark: Sentence, her_words: str) -> str:
        """The model's wording, or a plain one. Praise vouches for her words, so those are checked too."""
        is_praise = remark.kind == Kind.PRAISE
        if is_praise:
            self.coaching.check_not_denied(her_words)
        try:
            self.coaching.check_remark(remark.text)
        except (Rejected, Unavailable):
            return _("This part works well.") if is_praise else _("Look at this part again.")
        return remark.text


def _without_the_model(question: Question, material: Material, history: Sequence[Exchange]) -> list[Claim]:
    """Nothing of its reply can be shown. A coach then says where to look, as its next reply may do better."""
    if question.lesson.style != Style.COACH:
        return list(_quotes(question, material, history))
    found = material.look_up(question.text, history).answers[:1]
    return [*(_where_to_look(source_of(hit)) for hit in found), _coaching_question()]


def _quotes(question: Question, material: Material, history: Sequence[Exchange]) -> Iterator[Claim]:
    if is_courtesy(question.text):
        yield Claim(str(FIXED[Kind.GREETING]))
    elif question.lesson.style == Style.FEEDBACK:  # A draft asks nothing, so there is nothing to decline.
        yield Claim(_("I cannot give feedback just now. Compare your draft with the documents yourself."))
        for hit in material.nearest(question.text, 2):
            yield from set_out(hit)
    elif (findings := material.look_up(question.text, history)).answers:
        yield introduction(findings.answers[0].title, is_sure=findings.is_sure)
        for hit in findings.answers:
            yield from set_out(hit)
        if question.lesson.style == Style.COACH:
            yield _coaching_question()
    else:
        yield Claim(str(FIXED[Kind.NOT_IN_DOCUMENTS]))


def _where_to_look(source: Source) -> Claim:
    page = _("Page %(number)s") % {"number": source.page} if source.page else ""
    place = [source.file, page, harmless(source.heading).rpartition(" > ")[2]]
    return Claim(_("Read this part again: %(place)s") % {"place": " · ".join(filter(None, place))})


def _coaching_question() -> Claim:
    return Claim(_("What do you think, and which words in the documents show it?"))
