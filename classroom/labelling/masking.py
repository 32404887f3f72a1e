"""Hides the details that tell an outsider who wrote a text, and leaves the rest readable."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import chain

from classroom.labelling.contacts import place_contacts
from classroom.labelling.names import names_in
from classroom.labelling.passages import passages_of
from classroom.labelling.screening import PRIVATE_NAME
from classroom.labelling.spelling import tidy
from core.language import Cause, Reader, Unavailable

# A start, an end, and a kind: "name", "class", "school", or one of `contacts_in`.
Detail = tuple[int, int, str]

# A grade alone stays: it tells no classroom from another, and is often the audience that a prompt names.
_CLASS = re.compile(
    r"""
    (?:(?:[1-6일이삼사오육]\ ?학년\ ?(?:\d{1,2}|[일이삼사오육칠팔구십]|(?!우리|저희)[가-힣]{2,3}?(?=반))
        | (?<![\d.])(?:[1-6]\ ?[-의]\ ?)?\d{1,2})\ ?반(?![찬복응대지죽올])(?:\ ?\d{1,2}\ ?번(?!째))?)
    | (?<![\d.])[1-6]\ ?[-의]\ ?\d{1,2}\ \d{1,2}\ ?번(?!째)
    | (?<!\w)(?!우리|저희|너희|다른|같은|모든)[가-힣]{2,3}(?<![시후초중전])반(?=\W|$|[은이에의과을도인입])
    | (?i:\b(?:(?:grade|year)\ ?\d,?\ |\d(?:st|nd|rd|th)\ grade,?\ )?(?:class|(?:home)?room)\ ?)
      \d{1,3}(?:-\d{1,2}|-?[A-Za-z])?(?![A-Za-z\d])
    """,
    re.VERBOSE,
)
_SCHOOL = re.compile(
    r"""
    [가-힣]{2,10}초등\ ?학교
    | (?<!\w)(?!우리|저희|다른|모든)[가-힣]{2,10}(?<![는은이가을를의에서도과와고로한년])\ 초등\ ?학교
    | (?<!\w)(?!학[기년])[가-힣]{2,8}(?<![십식])초(?=\W|\d|$|[는가에의와를도야예인입])
    | (?:[A-Z][a-z]+\ ){1,3}(?:Elementary|Primary)(?:\ School)?
    """,
    re.VERBOSE,
)
_SURNAME = "[김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민진]"
_SURNAME_BEFORE = re.compile(rf"(?<!\w){_SURNAME} $")
# 이 and 은 alone are left with the name, since they also end names.
_PARTICLE = re.compile(
    "(?:이?(?:한테|에게|랑|하고|라고|[가는를의와야도고])|이에요|예요|입니다|인데|[을과께])$"
)
_WORD = re.compile(r"[가-힣]+|[^\W\d_가-힣]+(?:-[^\W\d_가-힣]+)*")
# A longer word was typed without spaces, and holds more than a name.
_LONGEST_NAMING_WORD = 9
_CAPITALS = r"[A-Z][a-z]+(?:-?[A-Za-z]+)*"
# Not the first word of a sentence, unless the next has a capital too.
_PROPER_NOUN = re.compile(rf"{_CAPITALS}(?: {_CAPITALS})+|(?<=[^.!?\n])(?<![.!?] )(?<![A-Za-z]){_CAPITALS}")
_SHAPED_LIKE_A_NAME = re.compile(
    rf"{_CAPITALS}|(?:{_SURNAME}[가-힣]{{2}}[이은]?|[가-힣]{{2}}이)(?:$|{_PARTICLE.pattern})"
)
# Tidying would turn 10³ into 103 and garble ㅋㅋ, so these pass through it as private-use characters.
_SET_ASIDE = {
    code: 0xF0000 + code
    for ends in ["²³", "¹¹", "¼¾", "⁰⁹", "⅐⅞", "①⑳", "ㄱㅣ", "㉠㉭"]
    for code in range(ord(ends[0]), ord(ends[1]) + 1)
}
_PUT_BACK = {private: code for code, private in _SET_ASIDE.items()}


def mask(
    text: str,
    labels: Mapping[str, object],
    *,
    known: Mapping[str, str],
    reader: Reader,
    has_name: bool | None = False,
) -> str:
    """The text with `[label]` in place of each detail whose kind has a label.

    `known` gives the kind of particular words, such as the writer's own school. The `reader` looks for the
    names that the analyser misses, and raises `Unavailable` if its model is on and does not answer.
    `has_name` says whether screening found one, and is None if only the rules have screened the text.
    """
    plain = tidy(text.translate(_SET_ASIDE))
    details = [
        *place_contacts(plain),
        *_matches(_CLASS, plain, "class"),
        *_matches(_SCHOOL, plain, "school"),
        *chain.from_iterable(_known(words, plain, kind) for words, kind in known.items()),
    ]
    names = set(names_in(plain))
    details += _place_names(plain, names | _other_names(plain, details, names, reader, has_name))
    details = [detail for detail in details if detail[2] in labels]
    return (
        _replace(plain, details, lambda kind: f"[{labels[kind]}]").translate(_PUT_BACK) if details else text
    )


def _other_names(
    text: str, details: list[Detail], analysed: set[str], reader: Reader, has_name: bool | None
) -> set[str]:
    """Names that the analyser missed. The model gives no positions, so this errs towards hiding."""
    names: set[str] = set()
    is_suspected = False
    try:
        # The threshold is lower than screening's, which is set to spare the teacher doubtful flags.
        is_suspected = any(_seems_to_name(each, reader) for each in passages_of(text.translate(_PUT_BACK)))
    except Unavailable as error:
        if error.cause != Cause.OFF:
            raise
    if is_suspected or has_name is not False:
        names.update(_PROPER_NOUN.findall(_replace(text, details, lambda _kind: " ")))
    rest = _without(text, [*details, *_place_names(text, analysed | names)])
    words = [word for each in passages_of(rest) if is_suspected for word in _words_that_name(each, reader)]
    # The model may know a name only by the class beside it, which is gone from `rest`.
    if has_name and not (analysed or words or (is_suspected and names)):
        words = list(filter(_SHAPED_LIKE_A_NAME.match, _WORD.findall(rest)))
    return names | set(map(_stem, words))


def _without(text: str, details: Iterable[Detail]) -> str:
    """The text without the details or their particles. Left on its own, 이고 reads like a name."""
    marked = _replace(text, details, lambda _kind: "\0")
    return tidy(re.sub(r"\0(?:[가-힣]{1,3}(?![가-힣]))?", " ", marked).translate(_PUT_BACK))


def _seems_to_name(passage: str, reader: Reader) -> bool:
    return reader.signs([passage])[0].name >= PRIVATE_NAME


def _words_that_name(passage: str, reader: Reader) -> set[str]:
    """The model gives no positions, so words are taken out, likeliest first, until it finds no name."""

    def scores(texts: Iterable[str]) -> list[float]:
        return [signs.name for signs in reader.signs(list(texts))]

    def without(words: Collection[str]) -> str:
        return tidy(_WORD.sub(lambda word: "" if word[0] in words else word[0], passage))

    words = list(dict.fromkeys(_WORD.findall(passage)))
    if not words or not _seems_to_name(passage, reader):
        return set()
    # Taking out one of two names changes little, so each word is also read alone.
    alone, left = scores(words), scores(without([word]) for word in words)
    suspicion = {word: own - rest for word, own, rest in zip(words, alone, left, strict=True)}
    words.sort(key=suspicion.__getitem__, reverse=True)
    enough = (count for count in range(1, len(words)) if not _seems_to_name(without(words[:count]), reader))
    taken = words[: next(enough, len(words))]
    # Ordinary words were taken on the way to the last name. They go back if the text stays free of names.
    for word in taken[-2:0:-1]:
        if not _seems_to_name(without([each for each in taken if each != word]), reader):
            taken.remove(word)
    return set(taken)


def _stem(word: str) -> str:
    return word[:2] + _PARTICLE.sub("", word[2:])


def _place_names(text: str, names: Collection[str]) -> Iterator[Detail]:
    """Each occurrence of a name, with its surname and the rest of its word, but not its particle."""
    for name in names:
        edge = "[A-Za-z]" if len(name) > 1 else r"\w"
        for found in re.finditer(f"(?<!{edge}){re.escape(name)}(?!{edge})", text, re.IGNORECASE):
            start, end = found.span()
            if not name.isascii():
                before = len(re.split("[^가-힣]", text[:start])[-1])
                after = re.split("[^가-힣]", text[end:], maxsplit=1)[0]
                if before + len(name) + len(after) <= _LONGEST_NAMING_WORD:
                    start, end = start - before, end + len(_PARTICLE.sub("", after))
                else:
                    start, end = start - min(before, 2), end + min(len(after), 1)
                if surname := _SURNAME_BEFORE.search(text, 0, start):
                    start = surname.start()
            yield start, end, "name"


def _known(words: str, text: str, kind: str) -> Iterator[Detail]:
    """Find the words however they are spaced. Very short ones, like "1" or "A", would hide too much."""
    letters = "".join(tidy(words).split())
    if len(letters) >= (3 if letters.isascii() else 2):
        spaced = " ?".join(map(re.escape, letters)).replace("초 ?등 ?학 ?교", "초(?:등(?: ?학교)?)?")
        yield from _matches(re.compile(rf"(?i)(?<![a-z\d]){spaced}(?![a-z\d])"), text, kind)


def _matches(pattern: re.Pattern[str], text: str, kind: str) -> Iterator[Detail]:
    return ((found.start(), found.end(), kind) for found in pattern.finditer(text))


def _replace(text: str, details: Iterable[Detail], label: Callable[[str], str]) -> str:
    """Details that overlap become one, of the first one's kind."""
    pieces, position = [], 0
    for start, end, kind in sorted(details, key=lambda detail: (detail[0], -detail[1])):
        if start >= position:
            pieces += [text[position:start], label(kind)]
        position = max(position, end)
    return "".join(pieces) + text[position:]
