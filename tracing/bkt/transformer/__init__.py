"""BKTransformer (Badrinath and Pardos, 2025): a transformer sets the parameters, and BKT predicts."""

from tracing.bkt.transformer.model import BKTransformer
from tracing.bkt.transformer.network import PRESETS, Config

__all__ = ["PRESETS", "BKTransformer", "Config"]
