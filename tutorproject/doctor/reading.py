"""How the reading models stand. It reads only local files, so the admin's home page can ask too."""

from collections.abc import Set

from django.conf import settings
from django.utils.translation import gettext as _

from core.language import SCREENING_ROLES, Model, ReadingModels, Role, notes
from core.language.notes import Note, Trouble
from core.web.reading_troubles import REASONS, remedy
from tutorproject.doctor.findings import Finding, Status

# A download that has not moved for this long has been stopped.
STALLED_SECONDS = 2 * 60
# A model is tried again only when it is needed, so an older failure may since have been mended.
RECENT_SECONDS = 30 * 60
# These may pass by themselves. The others wait for a person.
PASSING = {Trouble.OFFLINE, Trouble.DAMAGED}


def reading_models() -> Finding:
    models: ReadingModels = settings.READING_MODELS
    roles = [role for role in Role if models[role].is_on]
    if not roles:
        summary = _("The reading models are switched off.")
        return Finding(Status.OFF, f"{summary} {_effect_of_lacking(set(Role))}")
    ailing = {role: note for role in roles if (note := _what_is_wrong(models, role))}
    if not ailing:
        names = ", ".join(_short_name(models[role]) for role in roles)
        return Finding(Status.OK, _("The reading models are on this computer."), detail=names)

    effect = _effect_of_lacking(ailing.keys())
    for role, note in ailing.items():
        if note.total and note.age < STALLED_SECONDS:
            progress = _("Downloading the reading models: %(number)d of %(count)d, %(percent)d%% done.") % {
                "number": roles.index(role) + 1,
                "count": len(roles),
                "percent": 100 * note.done // note.total,
            }
            return Finding(Status.WARNING, f"{progress} {effect}")
    for role, note in ailing.items():
        if note.trouble:
            status = Status.WARNING if note.trouble in PASSING else Status.FAILED
            summary = f"{_('The reading models are not ready.')} {REASONS[note.trouble]} {effect}"
            return Finding(status, summary, remedy(note.trouble, role), _short_name(models[role]))
    fix = _("A running server downloads them by itself. Otherwise, run tutorgate fetch_models.")
    return Finding(Status.WARNING, f"{_('The reading models have not been downloaded yet.')} {effect}", fix)


def _effect_of_lacking(roles: Set[Role]) -> str:
    effects = []
    if not roles.isdisjoint(SCREENING_ROLES):
        effects.append(
            _("For now, screening misses most calls for help, and unread prompts and answers wait for you.")
        )
    if Role.SUPPORT in roles:
        effects.append(_("For now, the library shows quotes only."))
    elif not roles.isdisjoint({Role.RELEVANCE, Role.EMBEDDING}):
        effects.append(_("For now, the library's search is less accurate."))
    return " ".join(effects)


def _short_name(model: Model) -> str:
    return model.repository or model.name


def _what_is_wrong(models: ReadingModels, role: Role) -> Note | None:
    note = notes.read(models, role) or Note()
    failed_to_run = note.trouble == Trouble.CANNOT_RUN
    if models[role].is_present:
        return note if failed_to_run and note.age < RECENT_SECONDS else None
    if not models[role].repository:
        return Note(Trouble.NO_FOLDER)
    return Note() if failed_to_run else note
