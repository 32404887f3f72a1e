"""The network's shape and its training recipe. A saved model keeps its own copy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Config:
    layers: int = 2
    width: int = 64
    heads: int = 2
    hidden: int = 128
    window: int = 32  # How many steps a layer attends to, the current one included.
    rope: bool = True

    # Training stops at whichever comes first. None of them reads the clock, so a seed gives one model.
    budget: int = 3_000_000  # Answers trained on, over all epochs.
    max_epochs: int = 16
    patience: int = 4

    batch_size: int = 2048  # Answers.
    learning_rate: float = 3e-3
    weight_decay: float = 0.1
    skill_dropout: float = 0.05
    size_penalty: float = 1e-3
    jump_penalty: float = 1e-3
    mastery_weight: float = 0.2
    muon: float = 0.0
    items: int = 0
    item_dropout: float = 0.3
    ceiling: float = 0.499
    ema: float = 0.15
    drop: float = 0.0


PRESETS = {
    "small": Config(),
    "large": Config(layers=3, width=256, heads=8, hidden=704, window=128, learning_rate=1e-3),
}
