"""Prompts from when the model was held to a list of words, which a frozen study may have pinned.

Their calls stay as they were: the list follows the prompt, a pupil's facts include her chance of knowing the
concept, and the opening is not sent. Replies are checked like any other, and never against the list.
"""

from pathlib import Path

from agents.calls.profiles import study_id_of
from agents.calls.system_prompts import in_use
from agents.models import Purpose
from classroom.models import Classroom


def word_list_for(purpose: Purpose, classroom: Classroom, language: str) -> str:
    """The instruction that the classroom's prompt was written for. Empty for today's prompts."""
    study_id = study_id_of(classroom, None)
    prompt = in_use(purpose, study_id=study_id).prompt
    is_pinned = study_id is not None and prompt.pins.filter(study=study_id).exists()
    if "allowed words" in prompt.text or (is_pinned and "ordinary language" not in prompt.text):
        return (Path(__file__).parent / "word_lists" / f"{language}.txt").read_text(encoding="utf-8").strip()
    return ""
