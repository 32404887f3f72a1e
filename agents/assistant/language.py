import re

_HANGUL_WORD = re.compile(r"\S*[가-힣ㄱ-ㅣ]\S*")
_ENGLISH = re.compile(
    r"\b(what|which|who|when|where|why|how|is|are|do|does|did|can|the|an?|and|if|for|about|of|my|me|i|it|please)\b",
    re.IGNORECASE,
)


def language_of(question: str, *, default: str) -> str:
    """The language to answer in. A Korean name or sum in an English sentence does not make it Korean."""
    english, korean = len(_ENGLISH.findall(question)), len(_HANGUL_WORD.findall(question))
    if english > 1 or (english and korean <= 1):
        return "en"
    return "ko" if korean else default
