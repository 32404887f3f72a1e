"""A story keeps its friend's name through every revision, and the teacher need only pass it once."""

import re

from classroom.labelling.names import names_in
from classroom.labelling.spelling import tidy
from classroom.models import Flag, Gate, LessonRun, PromptVersion
from classroom.safety.screening import screen_text

# The text has been screened once already, and a tablet gives up on its request after ten.
PATIENCE_SECONDS = 2
_SENTENCE_END = re.compile(r"(?<=[.!?]) |\n")
# As in 서연이가, which the analyser often misses. Taking 고양이가 for a name too does no harm.
_CALLED_BY_NAME = re.compile(r"(?<!\w)([가-힣]{2,3})이(?=[가는를의와랑도한에])")
# The whole name and no more of it: neither 김민준 nor 민준호 is the 민준 that she passed.
_WHOLE_NAME = r"(?<!\w){}이?(?=[가는은을를의와과랑도만아야한에하]|\W|$)"


def has_only_passed_names(prompt: PromptVersion, run: LessonRun) -> bool:
    """Whether it is clear but for names that she has passed from this writer, in this lesson.

    The model does not say which words are names, so it reads the text again without what she has passed.
    Call it before the transaction begins.
    """
    if run.gate == Gate.EVERY or prompt.flags != [Flag.NAME] or prompt.is_unscreened:
        return False
    if not (passed := _passed_with_a_name(prompt, run)):
        return False
    read = set(_SENTENCE_END.split(passed))
    rest = " ".join(each for each in _SENTENCE_END.split(tidy(prompt.text)) if each not in read)
    for name in sorted({*names_in(passed), *_CALLED_BY_NAME.findall(passed)}):
        rest = re.sub(_WHOLE_NAME.format(re.escape(name)), "친구", rest)
    return not names_in(rest) and screen_text(rest, patience=PATIENCE_SECONDS).is_clear


def _passed_with_a_name(prompt: PromptVersion, run: LessonRun) -> str:
    """A flagged text has been sent only by her leave. An erased one has no text left."""
    sent = prompt.team.prompts.filter(submission__run__in=run.of_all_versions()).exclude(sent_text=None)
    return tidy("\n".join(each.text for each in sent if Flag.NAME in [*each.flags, *each.mistaken_flags]))
