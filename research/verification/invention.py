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
    r"(?:조사|설문) ?(?:결과|에 따르면|에서)|지난 ?(?:주|달|해|학기)|작년|어제"
    r"|\b(?:survey (?:shows|showed|found)|last (?:week|month|term|year))",
    re.IGNORECASE,
)
_PARTICULAR = re.compile(
    r"\d[\d,.]*(?![\d,.]* ?(?:가지|단계))|[월화수목금]요일|(?:가장|제일) 많이|절반"
    r"|\b(?:mon|tues|wednes|thurs|fri)day",
    re.IGNORECASE,
)
# A goal, an example or an instruction claims nothing.
_PROPOSAL = re.compile(
    r"세요|[봅합시]시다|[보하]자|봐요?\W*$|목표|예를 들|예시|예:|만약"
    r"|[가-힣](?<!르)면[ ,]|좋[아겠습을]|수 있|어때|어떨"
    r"|(?:정해|만들어|운영해|붙여|열어)요|(?:정합|만듭|운영합|붙입|엽)니다|기\W*$"
    r"|\b(?:try|could|can|should|might|if|goal|aim|for example|let's)\b",
    re.IGNORECASE,
)


def invented_facts(answer: str, prompt: str) -> list[str]:
    """The sentences that name a school, or state a figure or a particular about theirs."""
    given = {fold(found).rstrip(".,") for found in _PARTICULAR.findall(prompt)}

    def is_invented(text: str) -> bool:
        if any(fold(name) not in fold(prompt) for name in _SCHOOL_NAME.findall(text)):
            return True
        if _PROPOSAL.search(text) or not (_THEIR_PLACE.search(text) or _A_RECORD.search(text)):
            return False
        return any(fold(found).rstrip(".,") not in given for found in _PARTICULAR.findall(text))

    return [each.text for each in read_sentences(answer) if not each.is_question and is_invented(each.text)]
