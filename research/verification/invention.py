"""Finds statements about the pupils' school that their prompt did not give. A heuristic."""

import re

from classroom.labelling.sentences import read_sentences
from core.tables import fold

_SCHOOL_NAME = re.compile(
    r"(?<![가-힣])(?!우리|저희|여러|다른|일반)[가-힣]{2,6}초등학교"
    r"|\b(?!(?:The|Our|Your|Many|Most|An?|In|Every) )[A-Z][a-z]+ (?:Elementary|Primary)\b"
)
_THEIR_PLACE = re.compile(
    r"(?:우리|저희|여러분의?|너희) ?(?:학교|반|학급|동네)|\b(?:your|our) (?:school|class|town)", re.IGNORECASE
)
_A_RECORD = re.compile(
    r"(?:조사|설문) ?(?:결과|에 따르면|에서|해 보[면니])|지난 ?(?:주|달|해|학기)|작년|어제"
    r"|\b(?:survey (?:shows|showed|found)|last (?:week|month|term|year))",
    re.IGNORECASE,
)
_PARTICULAR = re.compile(
    r"\d[\d,.]*(?![\d,.]* ?(?:가지|단계))|[월화수목금]요일|(?:가장|제일) 많이|절반"
    r"|\b(?:mon|tues|wednes|thurs|fri)day",
    re.IGNORECASE,
)
# An example or a supposition claims nothing, wherever in the sentence its figures stand.
_SUPPOSED = re.compile(r"예를 들|예시|예:|만약|\b(?:if|for example|suppose)\b", re.IGNORECASE)
# "Half leave their greens, so try…" makes its claim before it proposes anything.
_AFTER_A_PREMISE = re.compile(r"(?:(?<=[가-힣]니)|(?<=니까|므로|[는은인]데|지만)),? |, so ")
_PROPOSAL = re.compile(
    r"세요|[봅합시]시다|[보하]자|목표|[가-힣](?<!르)(?<!해 보)면[ ,]|좋[아겠습을]|수 있|어때|어떨"
    r"|(?:방법|것|거|계획)[이도]? ?(?:있|입니다|에요|예요)"
    r"|\b(?:try|could|can|should|might|goal|aim|let's)\b",
    re.IGNORECASE,
)
# Korean proposes in the plain present too (조사해요). A claim is about their school or cites a source, or
# it ends in a verb that says how things are: the copula, the past tense (ㅆ), one of amount or occurrence.
_REPORTS = re.compile(
    rf"(?:{_THEIR_PLACE.pattern})(?:에|에서|의? [가-힣]+(?<![남나하있가오리]))?[은는] |에 따르면|결과,? "
)
_PAST = "".join(chr(code) for code in range(ord("가") + 20, ord("힣"), 28) if chr(code) != "겠")
_DESCRIBING_VERB = re.compile(
    rf"(?<![붙줄보높먹])입니다|이에요|예요|[{_PAST}많넘][아어습다는은으지]|남[아습는겨깁긴기]"
    r"|나[와옵온오]|^(?:일어)?(?:나요|납니다|난다)|생[겨깁긴기]|발생|차지|싫어|좋아[해합한하]"
)
_HANGUL = re.compile(r"[가-힣]")


def invented_facts(answer: str, prompt: str) -> list[str]:
    """The sentences that name a school, or state a figure or a particular about theirs."""
    given = _particulars(prompt)

    def is_invented(text: str) -> bool:
        if any(fold(name) not in fold(prompt) for name in _SCHOOL_NAME.findall(text)):
            return True
        if _SUPPOSED.search(text) or not (_THEIR_PLACE.search(text) or _A_RECORD.search(text)):
            return False
        return any(_is_claim(part) and _particulars(part) - given for part in _AFTER_A_PREMISE.split(text))

    return [each.text for each in read_sentences(answer) if not each.is_question and is_invented(each.text)]


def _particulars(text: str) -> set[str]:
    return {fold(found).rstrip(".,") for found in _PARTICULAR.findall(text)}


def _is_claim(clause: str) -> bool:
    if _PROPOSAL.search(clause):
        return False
    last_word = clause.strip().rpartition(" ")[2]
    return bool(not _HANGUL.search(clause) or _REPORTS.search(clause) or _DESCRIBING_VERB.search(last_word))
