"""The reading models: small local networks that judge meaning. See docs/operators/reading-models.md.

Importing this loads neither Django, PyTorch nor the hub's client.
"""

from core.language.catalogue import SCREENING_ROLES, Model, ReadingModels, Role
from core.language.reader import Cause, Reader, Signs, Unavailable, Verdict

__all__ = [
    "SCREENING_ROLES",
    "Cause",
    "Model",
    "Reader",
    "ReadingModels",
    "Role",
    "Signs",
    "Unavailable",
    "Verdict",
]
