"""Whether extracted text is language, or what a font with no character map leaves behind."""

import re

_UNMAPPED = re.compile("[\ufffd\ue000-\uf8ff\U000f0000-\U0010ffff]")
# Accented Latin and its neighbours: an occasional letter in a real word, most letters in mojibake.
_ACCENTED = re.compile("[\xa1-\u036f]")
_HANGUL = re.compile("[가-힣]")
# Leaders, rules and blanks to fill in say nothing either way.
_FILLER = re.compile(r"[\s._·…‥⋯\-–—=─-╿□○()]")


def is_garbled(text: str) -> bool:
    """A few private-use bullets are normal. Symbols with hardly a letter among them are not."""
    text = _FILLER.sub("", text)
    if len(text) < 5:
        return False
    if len(_UNMAPPED.findall(text)) > 0.3 * len(text) or len(_ACCENTED.findall(text)) > 0.5 * len(text):
        return True
    # Everyday Korean keeps to 2,350 syllables, which EUC-KR writes in two bytes. A wrong map does not.
    syllables = _HANGUL.findall(text)
    rare = sum(len(syllable.encode("euc_kr")) > 2 for syllable in syllables)
    return rare > max(10, 0.3 * len(syllables)) or sum(map(str.isalnum, text)) < 0.25 * len(text)
