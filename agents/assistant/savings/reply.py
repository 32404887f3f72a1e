"""Whether a question is a savings matter, and if so its answer."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from agents.assistant.answers import Answer, Claim
from agents.assistant.desk import Desk
from agents.assistant.focus import Focus, is_account, subject_of
from agents.assistant.glossary import in_korean_words
from agents.assistant.memory import Memory, Subject
from agents.assistant.passages import MOST_ROWS, lines_of, quoting, source_of, with_its_rows
from agents.assistant.savings import intent, sums
from agents.assistant.savings.comparison import ask_which, compare
from agents.assistant.savings.terms import bonus_conditions, eligibility, read_terms
from knowledge.calculators.sentences import arithmetic_in
from knowledge.library.search.audience import audience_in
from knowledge.library.search.products import SORT, sort_of
from knowledge.library.search.questions import ideas_in
from knowledge.library.search.text import fold, spell


def reply_about_savings(desk: Desk, question: str, focus: Focus, memory: Memory) -> Answer | None:
    """None for any other question, which is then searched for in the usual way."""
    if intent.is_aside(question, memory):
        text = _("I left the calculation as it was. To change it, tell me how much you will put in.")
        return Answer([Claim(text)], answerable=True, memory=memory)
    if focus.compared:
        return compare(desk, focus, memory)
    if focus.meant:
        return ask_which(focus, memory)
    if arithmetic_in(question):
        return None
    if is_savings_question(question, focus, memory):
        return sums.work_out(focus.question, focus.chosen, memory)
    if focus.chosen and _ASKS_ABOUT_BONUS.fullmatch(_apart_from_names(focus)):
        conditions = bonus_conditions(lines_of(focus.chosen.documents))
        if len(conditions) == 1:
            conditions = with_its_rows(conditions[0], lines_of([conditions[0].document_id]))
        if conditions:
            opening = _("This is what the documents on %(title)s say.") % {"title": focus.chosen.title}
            claims = [Claim(opening), *map(quoting, conditions[:MOST_ROWS])]
            return Answer(claims, answerable=True, memory=memory.moved_to(focus.chosen))
    if focus.findings.answerable and focus.findings.asks_which and len(desk.named_in(question)) != 1:
        answer = _choices(focus, memory)
        return answer if answer.sources else None
    return None


_NO_WISH = re.compile(rf"(?:{SORT.pattern}|suit|맞는|어울리|좋은|추천)\w*")


_FILLER = re.compile(
    r"그럼|그러면|요|좀|어때요?|뭐\w*|무엇\w*|알려\w*|[줘돼되]\w*|주세요|어떻게|있\w+|해야\w*|하나요|해요?"
    r"|and|so|then|what|how|about|with|for|the|are|is|of|do|can|i|we|to|s"
)


_ASKS_ABOUT_BONUS = re.compile(
    r"(?:(?:conditions?|requirements?|get) )?(?:우대|보너스|bonus)"
    r"(?: ?(?:금리|이율|이자율?|조건|받\w+|rates?|interest|conditions?)[은는이가을를]?요?)*[은는]?"
)


def is_savings_question(question: str, focus: Focus, memory: Memory) -> bool:
    if memory.is_calculating and focus.chosen and not _apart_from_names(focus):
        return True  # "And the second one?"
    is_open_choice = focus.findings.asks_which and "rate" not in intent.figures_in(question)
    return intent.asks_for_savings(question, memory) and not is_open_choice


def _apart_from_names(focus: Focus) -> str:
    """What the question asks, besides naming its subject."""
    title = fold(focus.subject.title).replace(" ", "") if focus.subject else ""
    words = re.findall(r"\w+", fold(focus.question))
    naming = [
        word for word in words if re.sub("[은는의이가]요?$", "", word) in title and "우대" not in word[:2]
    ]
    return " ".join(word for word in words if word not in naming and not _FILLER.fullmatch(word))


def _choices(focus: Focus, memory: Memory) -> Answer:
    asked = fold(f"{in_korean_words(focus.question)} {focus.question}")
    ideas = [idea for idea in ideas_in(_NO_WISH.sub(" ", asked)) if "가입" not in idea.terms]
    audience = audience_in(asked)
    wishes = [term for idea in ideas if not (audience and idea in audience.ideas) for term in idea.terms]
    subjects = _of_the_sort(sort_of(asked), list(map(subject_of, focus.findings.candidates)))
    if not ideas:  # All fit alike, so those that can be worked out come first.
        subjects.sort(key=lambda subject: not read_terms(lines_of(subject.documents)).rates)
    claims: list[Claim] = []
    listed: list[Subject] = []
    for subject in subjects:
        hits = (hit for hit in focus.findings.hits if hit.document_id in subject.documents)
        source = next(filter(None, map(source_of, hits)), None)
        # Where a passage meets none of the pupil's wishes, who the product is for says more.
        if source is None or not any(term in spell(source.quote) for term in wishes):
            source = eligibility(lines_of(subject.documents)) or source
        if source:
            listed.append(subject)
            claims.append(quoting(source, title=f"{len(listed)}. {subject.title}"))
    return Answer(
        [
            Claim(_("These come closest to your question. Check who each one is for.")),
            *claims,
            Claim(_("Ask about any of them by its name or its number.")),
        ],
        answerable=True,
        memory=replace(memory.moved_to(None), listed=listed),
    )


def _of_the_sort(sorts: set[str], subjects: list[Subject]) -> list[Subject]:
    """Children say 적금 of any account, so the other sort stays where it fits best of all."""
    if not sorts:
        return subjects
    accounts = list(filter(is_account, subjects))
    alike = [each for each in accounts[1:] if sorts & (sort_of(fold(each.title)) or sorts)]
    return [*accounts[:1], *alike] or subjects
