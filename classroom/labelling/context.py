"""What a writer had before her. Its names are not private, and its sentences are not her own words."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from classroom.labelling.passages import size_of
from classroom.labelling.spelling import final_consonant, fold, tidy

# In syllables. A whole sentence, or words between quotation marks, may be short. Any other stretch must be
# too long to be a set phrase, which a call for help can share with a lesson on bullying.
SHORTEST_QUOTE, SHORTEST_UNMARKED_PART = 8, 20

_WORD = re.compile(r"[가-힣]+|[^\W_가-힣]+")
_PARTICLES = re.compile(
    "(?:[이가은는을를의와과도만네아야랑께서요]|한테|에게|처럼|보다|하고"
    "|라[고면]?|에요|예요|인데|입니다|[였었]다면|였으면)+"
)
_AFTER_A_CONSONANT = "이은을과아"
_I = re.compile(r"\b(?:[나저][는도를]?|[내제]가?|난|전|[나저](?:한테|에게)|i|me|my)\b", re.IGNORECASE)
_I_AT_THE_END = re.compile(rf"{_I.pattern} $", re.IGNORECASE)
_LIKE_ME = re.compile(
    r"\b[나저](?:[도만를랑와]|처럼|한테|에게)|\b[내제] ?(?:얘기|이야기|마음)"
    r"|\b(?:우리|저희) ?(?:집|\w+도\b)|똑같"
    r"|\b(?:me|mine|myself|too|same|like my|so (?:do|am) i)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Context:
    """The texts are read once, and only if screening finds something, so they can be lazy queries."""

    lesson: Iterable[str] = ()
    # The model's. They can be quoted, but a name in them may be a real person's.
    replies: Iterable[str] = ()

    def own_words(self, text: str) -> str:
        """A tidy text without its quotations, unless she has borrowed them to speak of herself."""
        pieces, position = [], 0
        for start, end in self._quotations(text):
            pieces.append(text[position:start])
            position = end
        if not pieces:
            return text
        own = tidy(" ".join([*pieces, text[position:]]))
        if not _letters(own):
            return text if _I.search(text) and not text.startswith(('"', "'")) else ""
        return text if _LIKE_ME.search(own) else own

    def lesson_words_in(self, text: str) -> dict[str, str]:
        """For each of the text's words that the lesson has too: its stem, and a form of it in the lesson."""
        stems = map(_stem, _WORD.findall(text))
        return {stem: self._forms[stem] for stem in stems if stem in self._forms}

    def _quotations(self, text: str) -> Iterator[tuple[int, int]]:
        words = list(_WORD.finditer(text))
        first = 0
        while first < len(words):
            last, letters = first, ""
            while last < len(words) and (longer := letters + _letters(words[last][0])) in self._source:
                last, letters = last + 1, longer
            start, end = words[first].start(), words[last - 1].end()
            if self._is_quotation(letters, before=text[:start], after=text[end:]):
                yield start, end
                first = last
            else:
                first += 1

    def _is_quotation(self, letters: str, *, before: str, after: str) -> bool:
        if size_of(letters) < SHORTEST_QUOTE or _I_AT_THE_END.search(before[-10:]):
            return False
        is_marked = before.endswith(tuple("\"'「『")) and after.lstrip(".,!?").startswith(tuple("\"'」』"))
        is_long = size_of(letters) >= SHORTEST_UNMARKED_PART
        return is_marked or is_long or any(sentence in letters for sentence in self._sentences)

    @cached_property
    def _lesson(self) -> str:
        return tidy("\n".join(self.lesson))

    @cached_property
    def _pieces(self) -> list[str]:
        everything = "\n".join([self._lesson, *map(tidy, self.replies)])
        return [_letters(piece) for piece in re.split(r"[.!?\n]", everything)]

    @cached_property
    def _source(self) -> str:
        return "".join(self._pieces)

    @cached_property
    def _sentences(self) -> list[str]:
        return [piece for piece in self._pieces if size_of(piece) >= SHORTEST_QUOTE]

    @cached_property
    def _forms(self) -> dict[str, str]:
        """The longest form is kept, as its particles tell the girl 하늘이가 from the sky 하늘이."""
        words = sorted(set(_WORD.findall(self._lesson)), key=lambda word: (len(word), word))
        forms = {_stem(word): word for word in words}
        given_names = {stem[1:]: form for stem, form in forms.items() if len(stem) == 3 == size_of(stem)}
        return given_names | forms


def without_words(text: str, stems: Collection[str]) -> str:
    return tidy(_WORD.sub(lambda word: "" if _stem(word[0]) in stems else word[0], text))


def _stem(word: str) -> str:
    """In lower case and without particles. 김지은 keeps its 은, as that particle needs a consonant."""
    for cut in range(2, len(word)):
        may_follow = word[cut] not in _AFTER_A_CONSONANT or final_consonant(word[cut - 1])
        if may_follow and len(word) - cut <= 6 and _PARTICLES.fullmatch(word, cut):
            return word[:cut]
    return word.lower()


def _letters(text: str) -> str:
    """Children copy with their own spacing, punctuation and spelling."""
    return "".join(_WORD.findall(fold(text)))
