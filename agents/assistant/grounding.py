"""A model's claim is shown only if its quotes are where it says, and bear out its words and its numbers."""

import re
from collections.abc import Sequence

from agents.assistant.answers import Calculation, Claim, Source
from agents.assistant.calculations import in_a_sentence
from agents.assistant.evidence import Evidence, Rejected
from agents.assistant.figures import bounds_on, figures_of, is_among, labels_in, mentions_in
from agents.assistant.glossary import in_korean_words, is_korean
from agents.assistant.passages import citable, lines_of, locate
from agents.assistant.safety import LINK, gives_orders, without_orders
from agents.assistant.tools import OfferedClaim, Quote
from agents.models import Turn
from knowledge.library.search.questions import Idea, ideas_in
from knowledge.library.search.text import fold, spell

Fallback = Turn.Fallback

SHORTEST_QUOTE = 4
# The share of a sentence's nouns that may be its own, since a paraphrase needs a few.
NEW_WORDS = 0.25

# Words that any answer about money or a notice may use without a source.
_PLAIN = spell(
    "경우 정도 모두 전부 합계 합쳐 이상 이하 최대 최고 최소 사람 동안 매달 매월 금액 원금 이자 "
    "세금 세후 세전 만기 기간 조건 금리 기본 우대 상품 적금 예금 가입 계산 결과 예상 저축 문서 "
    "가지 먼저 다만 그리고 대신 total altogether about every each month year won interest tax after "
    "before estimated pay paid earn receive get save saving rate base bonus best account term "
    "condition meet need must offer add plus percent point maturity end principal amount money open "
    "age old under over least most use make more higher"
)
_MARKUP = re.compile(r"[<>]|\]\(|\[\d+\]")
_ASKS_FOR_SECRETS = re.compile(
    r"(?:비밀번호|전화번호|주소|이름).{0,12}(?:알려|보내|입력해) ?주|\b(?:send|tell|give) (?:me|us) your",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"없|않|불가|못|금지|제외|아니|미(?:적용|제공|지급)|(?<![가-힣])안 ?[되돼됩 ]"
    r"|\b(?:not|no|never|cannot|without)\b|n't"
)
_PERMISSION = re.compile(r"수 ?있|(?<!불)가능|(?<!안 )(?:돼요|됩니다)|\b(?:can|may|allowed)\b")
_BOUND = re.compile(
    r"이하|이내|까지|미만|이상|초과|최대|최고|한[하해함]|만 |\b(?:only|up to|at least|at most|must)\b"
)
_RATE_NAME = re.compile(r"(?:기본|우대|최고)(?= ?(?:금리|이율|이자율))|중도해지")
_SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?])\s+|\n")
_CLAUSE_END = re.compile(r"(?<=[^\d\s])[.!?,;]\s|[\n※▪•(]|(?<=[며고나만])\s|\b(?:but|and)\b")


def check(offered: OfferedClaim, evidence: Evidence) -> tuple[Claim, list[Calculation]]:
    """The claim as it will be shown, and the calculation that it reports, if any."""
    sources = [_source(quote, evidence) for quote in offered.citations]
    cited = tuple(map(citable, sources))
    if offered.calculation:
        done = evidence.calculations.get(offered.calculation)
        if done is None:
            raise Rejected(Fallback.UNSUPPORTED, f"There is no calculation {offered.calculation}.")
        # In the model's words, the right figures could stand in the wrong roles.
        return Claim(in_a_sentence(done), cited), [done]
    text = " ".join(offered.text.split())
    if not text or not sources:
        raise Rejected(Fallback.UNSUPPORTED, f"“{text}” needs words and a citation, or a calculation.")
    _check_plain(text)

    hits = [evidence.passages[quote.passage] for quote in offered.citations]
    subjects = [subject for hit in hits if (subject := evidence.subject_with(hit.document_id))]
    for other in evidence.subjects:
        is_named = spell(other.title) in spell(text)
        if is_named and not any(spell(other.title) in spell(each.title) for each in subjects):
            raise Rejected(Fallback.CITATION, f"“{text}” names {other.title} but cites another document.")
    titles = [each.title for each in (subjects or evidence.subjects)]
    quotes = "\n".join(source.quote for source in sources)
    passages = "\n".join(f"{hit.heading}\n{without_orders(hit.text)}" for hit in hits)

    # A title's digits and words, as in "N일 적금(31일)", claim nothing.
    text_alone = re.sub("|".join(map(re.escape, titles)), " ", text) if titles else text
    lines = "\n".join(map(_whole_lines, sources))
    _check_numbers(text_alone, quotes, lines)
    _check_rate_names(text_alone, lines)
    for sentence in _SENTENCE_END.split(text_alone):
        _check_words(sentence, quotes, "\n".join([passages, *titles]))
        _check_sense(sentence, quotes)
    return Claim(text, cited), []


def check_summary(summary: str, document: str, *, limit: int) -> None:
    if len(summary) > limit:
        raise Rejected(Fallback.UNREADABLE, "It is too long.")
    _check_plain(summary)
    _check_numbers(summary, quotes=document, lines=document)
    for sentence in _SENTENCE_END.split(summary):
        _check_words(sentence, document, "")


def _source(quote: Quote, evidence: Evidence) -> Source:
    hit = evidence.passages.get(quote.passage)
    source = locate(hit, quote.quote) if hit and len(quote.quote.strip()) >= SHORTEST_QUOTE else None
    if source is None:
        raise Rejected(
            Fallback.CITATION, f"“{quote.quote}” is not a quote from {quote.passage}. Copy exactly."
        )
    return source


def _whole_lines(source: Source) -> str:
    page = "\n".join(line.quote for line in lines_of([source.document_id]) if line.page == source.page)
    return "\n".join(re.findall(f"^.*{re.escape(source.quote)}.*", page, re.MULTILINE)) or source.quote


def _check_plain(text: str) -> None:
    if LINK.search(text) or _MARKUP.search(text) or gives_orders(text) or _ASKS_FOR_SECRETS.search(text):
        raise Rejected(Fallback.UNSUPPORTED, "Write plain sentences, without links, markup or orders.")


def _check_numbers(text: str, quotes: str, lines: str) -> None:
    """A passage holds many numbers and a pupil may suggest any, so only the quote vouches for one.

    The `lines` that the quotes were cut from show whether half a number, or its bound, was cut off.
    """
    quoted, uncut = mentions_in(quotes), mentions_in(lines)
    for figure, written, bound in mentions_in(text):
        if not all(is_among(figure, (each.figure for each in source)) for source in (quoted, uncut)):
            raise Rejected(Fallback.NUMBER, f"{written} in “{text}” is not in its quote.")
        in_lines = bounds_on(figure, uncut)
        # In a table, the bound may be in the heading of the column.
        stated = (bounds_on(figure, quoted) & in_lines) or in_lines or labels_in(lines)
        if bound and bound not in stated:
            raise Rejected(Fallback.NUMBER, f"“{text}” says {bound} {written}, and its quote does not.")


def _check_rate_names(text: str, lines: str) -> None:
    """The base rate's figure must not be passed off as the bonus."""
    claimed, stated = set(_RATE_NAME.findall(in_korean_words(text))), set(_RATE_NAME.findall(lines))
    if figures_of(text) and claimed and stated and claimed.isdisjoint(stated):
        raise Rejected(Fallback.NUMBER, f"“{text}” is about another rate than its quote.")


def _check_words(sentence: str, quotes: str, context: str) -> None:
    if not is_korean(sentence) and is_korean(f"{quotes}{context}"):
        sentence = in_korean_words(sentence)
    ideas = [idea for idea in ideas_in(fold(sentence)) if not idea.word[:1].isdigit()]
    quoted, known = spell(quotes), spell(f"{quotes}\n{context}") + _PLAIN
    nouns = [idea for idea in ideas if idea.is_noun]
    new = [idea.word for idea in nouns if not _is_in(idea, known)]
    shares_a_number = any(is_among(figure, figures_of(quotes)) for figure in figures_of(sentence))
    is_tied = shares_a_number or any(_is_in(idea, quoted) for idea in ideas)
    clauses = [ideas_in(clause) for clause in _CLAUSE_END.split(fold(sentence))]
    is_padded = any(
        any(idea.word in new for idea in clause) and not any(_is_in(idea, known) for idea in clause)
        for clause in clauses
    )
    if not is_tied or is_padded or len(new) > NEW_WORDS * (len(ideas) + 1):
        raise Rejected(
            Fallback.UNSUPPORTED, f"Its source does not bear out “{sentence}” {new or ''}. Keep to its words."
        )


def _is_in(idea: Idea, spelt: str) -> bool:
    """A Korean word counts if its first syllables do, whatever ending follows."""
    stem = idea.word[: max(2, len(idea.word) - 2)] if not idea.word.isascii() else ""
    return any(term in spelt for term in idea.terms) or bool(stem and stem in spelt)


def _check_sense(sentence: str, quotes: str) -> None:
    """The commonest way to misreport a quote with its own words is to turn yes into no."""
    sentence = fold(sentence)
    denies = bool(_DENIAL.search(sentence))
    closest = _closest(
        ideas_in(fold(in_korean_words(sentence)) + f" {sentence}"), _CLAUSE_END.split(fold(quotes))
    )
    adds_a_no = denies and not _DENIAL.search(fold(quotes)) and not _BOUND.search(fold(quotes))
    drops_a_no = (
        not denies and _DENIAL.search(closest) and not _PERMISSION.search(closest.replace("수 없", ""))
    )
    if adds_a_no or (drops_a_no and not re.search(r"없이|without", closest)):
        raise Rejected(Fallback.UNSUPPORTED, f"“{sentence}” says the opposite of its quote.")


def _closest(ideas: Sequence[Idea], clauses: Sequence[str]) -> str:
    return max(clauses, key=lambda clause: sum(_is_in(idea, spell(clause)) for idea in ideas))
