from django.db import transaction
from django.utils.translation import gettext as _
from rapidfuzz.distance import Levenshtein

from classroom import events
from classroom.events import Kind
from classroom.live import notify_team
from classroom.models import LessonRun, PromptVersion, Submission, Team
from core.errors import Conflict
from core.text import accept_text

MAX_PROMPT_LENGTH = 4000


@transaction.atomic
def submit_prompt(team: Team, run: LessonRun, text: str, *, request_key: str = "") -> PromptVersion:
    """Store the team's next version and put it in front of the teacher."""
    text = accept_text(text, limit=MAX_PROMPT_LENGTH, if_empty=_("Write your prompt first."))
    request_key = accept_text(request_key, limit=64)
    events.lock(team.classroom)
    if request_key and (repeated := team.prompts.filter(request_key=request_key).first()):
        return repeated
    if not team.classroom.runs.filter(pk=run.pk, closed_at=None).exists():
        raise Conflict(_("This lesson is closed."))
    if team.prompts.filter(status=PromptVersion.Status.PENDING).exists():
        raise Conflict(_("Your team already has a prompt waiting for the teacher."))

    submission, _created = Submission.objects.get_or_create(run=run, team=team)
    previous = submission.prompts.order_by("number").last()
    prompt = submission.prompts.create(
        team=team,
        number=previous.number + 1 if previous else 1,
        text=text,
        edit_distance=Levenshtein.distance(previous.text, text)
        if previous and not previous.redacted_at
        else None,
        request_key=request_key,
    )
    events.record(
        team.classroom,
        Kind.PROMPT_SUBMITTED,
        team,
        run=run.pk,
        prompt=prompt.pk,
        version=prompt.number,
        edit_distance=prompt.edit_distance,
        digest=prompt.digest,
    )
    notify_team(team)
    return prompt
