"""What is left of a question once its grammar and the names in it are set aside.

Code answers only a question with nothing left over. Any other word is a topic, which the search judges.
"""

import re
from collections.abc import Iterable

from knowledge.library.search.products import issuer_patterns
from knowledge.library.search.text import fold

ACCOUNT = (
    r"(?:적금|예금(?!자)|예탁금|통장|저축(?! ?은행| ?금액)|상품"
    r"|\b(?:savings?|deposits?|accounts?|products?)\b)"
)

_PARTICLES = (
    r"(?:들?(?:[은는이가을를의에도만로와과랑나]|으로|에서|에게|한테|께|이랑|이나|하고|짜리|동안|부터|까지|보다|중){0,3}"
    r"(?:이?[야요]|[이예에]+요|인[가데지]요?|입니[다까]|이?면|이?라[면도])?)"
)
_GRAMMAR = re.compile(
    rf"(?:[그이저]|[그이저]?[거것건게걸]|그중|중|둘|[나저내제난전너]|우리|저희|사람|은행|때|수|데|곳|쪽|돈)?{_PARTICLES}"
    r"|그[럼러래리냥]\w*|근데|혹시|좀|더|다|또|제일|가장|[정진][말짜]|딱|꼭|지금|전부|모두|자세[히하]\w*|간단[히하]\w*"
    r"|뭐\w*|뭔\w*|뭘|무[엇슨]\w*|어[떤떻때느디]\w*|[대관][해한하]\w*|위[해한]\w*|[알]려\w*|(?:말|설명|소개)해\w*|가르쳐\w*"
    r"|궁금\w*|알고|싶\w*|[있없]\w*|[줘돼되될된해]\w*|주[세실시]\w*|[하할한][고는나면려지까]?\w?|가능\w*"
    r"|a|an|the|and|or|so|then|what|which|how|about|with|for|of|to|in|on|is|are|am|was|be|do|does|can|could|may"
    r"|will|would|should|i|me|my|we|us|our|you|it|its|that|this|these|those|them|there|any|some|one|ones|s|m"
    r"|tell|explain|describe|please|more|has|have|who|only|just"
)
_ENDS_A_PHRASE = re.compile(r".*(?:[면때고를을는데서도가은야랑]|에|한테|에게)")
_VERB = re.compile(
    r".*[요까다어아여워와봐줘돼해려러면고게지서야냐니래데던며죠든히져]|.[는은을]|.*[하되으주받]는"
)
_ONES = {"한": 1, "두": 2, "세": 3, "네": 4, "다섯": 5, "여섯": 6, "일곱": 7, "여덟": 8, "아홉": 9}
_TENS = {
    "열": 10,
    "스무": 20,
    "스물": 20,
    "서른": 30,
    "마흔": 40,
    "쉰": 50,
    "예순": 60,
    "일흔": 70,
    "여든": 80,
}
_NATIVE = re.compile(rf"\b({'|'.join(_TENS)})? ?({'|'.join(_ONES)})? ?(?=살)")


def words_of(text: str, *, besides: re.Pattern[str] | None = None) -> list[str]:
    """The content words of the text, less those whose start matches `besides`."""
    words = re.findall(r"\w+|%", fold(text))
    return [word for word in words if not (_GRAMMAR.fullmatch(word) or (besides and besides.match(word)))]


def nouns_of(text: str) -> list[str]:
    """A guess from the endings alone, which errs towards no."""
    stems = (
        re.sub(rf"(?<=..){_PARTICLES}$", "", word) for word in words_of(text) if not _VERB.fullmatch(word)
    )
    return [stem for stem in stems if len(stem) > 1 and not stem[0].isdigit()]


def letters_of(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))


def without_title(question: str, title: str) -> str:
    """The 월복리 or 26주 in a product's name is not something that the pupil asked for."""
    letters = map(re.escape, title.replace(" ", ""))
    return re.sub(" ?".join(letters), " ", question, flags=re.IGNORECASE) if title else question


def without_names(question: str, titles: Iterable[str], *, loosely: bool = False) -> str:
    """Without banks and the products' titles, in whole or in part.

    `loosely` is for a question that is known to name them: whatever stands right before 적금 then goes too,
    as a child writes 코드케이 for 코드K.
    """
    text, letters = fold(question), list(filter(None, map(letters_of, titles)))
    for title in letters:
        text = re.sub(r"\W*".join(title), " 적금", text)
    for bank in issuer_patterns().values():
        text = re.sub(rf"(?:{bank.pattern})(?: ?(?:은행|뱅크))?", " ", text)
    words = re.findall(r"\w+|%", text)
    is_name = False
    for at, word in reversed(list(enumerate(words))):
        stem = re.sub(rf"(?<=..){_PARTICLES}$", "", word)
        is_part = (
            len(stem) > 1 and any(stem in title for title in letters) and not re.match("우대|이자|금리", word)
        )
        is_sort = re.search(rf"{ACCOUNT}$", stem) and (
            loosely or is_part or re.fullmatch(f"(?:정기)?{ACCOUNT}", stem)
        )
        goes_on = loosely and is_name and not (_ENDS_A_PHRASE.fullmatch(word) or _GRAMMAR.fullmatch(word))
        is_name = bool(is_sort or goes_on)
        if is_name or is_part:
            del words[at]
    return " ".join(words)


def with_ages_in_digits(folded: str) -> str:
    def digits(match: re.Match[str]) -> str:
        number = _TENS.get(match[1], 0) + _ONES.get(match[2], 0)
        return f" {number}" if number else match[0]

    return _NATIVE.sub(digits, folded)
