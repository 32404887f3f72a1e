"""Why a reading model is not there, and the remedy, in the words that commands and pages share."""

from django.utils.translation import gettext_lazy as _

from core.language.notes import Trouble

REASONS = {
    Trouble.OFFLINE: _("The download site cannot be reached."),
    Trouble.REFUSED: _("The download was refused."),
    Trouble.NO_SAFETENSORS: _("The chosen model is not offered in a safe format."),
    Trouble.DAMAGED: _("The download arrived damaged."),
    Trouble.DISK: _("The download could not be saved."),
    Trouble.NO_FOLDER: _("The chosen folder holds no model."),
    Trouble.CANNOT_RUN: _("A reading model could not be started."),
}
_CARRY_THEM = _(
    "Let this computer reach huggingface.co, or run tutorgate fetch_models --to FOLDER on another, copy the"
    " folder here and name it in READING_MODELS_FOLDER."
)
REMEDIES = {
    Trouble.OFFLINE: _CARRY_THEM,
    Trouble.REFUSED: _("Check the name in %(setting)s, and that the school's network allows huggingface.co."),
    Trouble.NO_SAFETENSORS: _("Name a model with safetensors weights in %(setting)s, or leave it empty."),
    Trouble.DAMAGED: _CARRY_THEM,
    Trouble.DISK: _("Free 3 GB of disk space, or name a writable folder in READING_MODELS_FOLDER."),
    Trouble.NO_FOLDER: _("Correct the folder in %(setting)s, or leave it empty."),
    Trouble.CANNOT_RUN: _(
        "The server's log says why. Check that 2 GB of memory is free, and that the model's folder is"
        " complete: tutorgate fetch_models downloads a deleted one again."
    ),
}


def remedy(trouble: Trouble, role: str) -> str:
    return str(REMEDIES[trouble]) % {"setting": f"{role.upper()}_MODEL"}
