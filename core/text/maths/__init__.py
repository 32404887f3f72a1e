"""Maths as a textbook prints it, in MathML. Everything around it is escaped, and stays as it was typed."""

from core.text.maths.columns import in_columns
from core.text.maths.notation import shorten, typeset

__all__ = ["in_columns", "shorten", "typeset"]
