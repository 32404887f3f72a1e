"""BKTransformer (Badrinath and Pardos, 2025): a transformer sets the parameters, and BKT predicts."""

from tracing.bkt.transformer.config import PRESETS, Config
from tracing.bkt.transformer.model import BKTransformer

__all__ = ["PRESETS", "BKTransformer", "Config"]
