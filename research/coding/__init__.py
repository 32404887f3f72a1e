"""Blind coding of prompts, reasons and test answers by two coders."""
