"""The network's shape, its bounds and its training recipe."""

from dataclasses import dataclass

from tracing.bkt.parameters import Parameters

ROPE_BASE = 1000.0
LOWEST = 1e-4
# Just under 0.5, to survive rounding. With learn and forget capped too, evidence never acts in reverse.
HIGHEST = Parameters(prior=0.999, learn=0.499, forget=0.499, guess=0.499, slip=0.499)


@dataclass(frozen=True)
class Config:
    """The network's shape and its training recipe. A saved model keeps its own copy."""

    layers: int = 2
    width: int = 64
    heads: int = 2
    hidden: int = 128
    window: int = 32  # How many steps a layer attends to, the current one included.
    rope: bool = True
    item_difficulty: bool = True  # Without it, the model is not told which question was asked.
    # At this size a second thread gains little, and on a busy machine the two spend their time waiting.
    single_threaded: bool = True

    # Training stops at whichever comes first. None of them reads the clock, so a seed gives one model.
    budget: int = 2_000_000  # Answers trained on, over all epochs.
    max_epochs: int = 6
    patience: int = 3

    batch_size: int = 2048  # Answers.
    adam_rate: float = 1e-2
    muon_rate: float = 1e-2
    # With fewer answers the steps are smaller, so that what was pretrained is not overwritten by noise.
    full_pace_answers: int = 150_000
    weight_decay: float = 0.6
    averaging: float = 0.3  # Roughly the share of the steps so far that the averaged weights span.
    skill_dropout: float = 0.05
    item_dropout: float = 0.3

    size_penalty: float = 1e-3
    jump_penalty: float = 1e-3
    mastery_weight: float = 0.15
    drill_weight: float = 0.08


PRESETS = {
    "small": Config(),
    "large": Config(
        layers=3,
        width=256,
        heads=8,
        hidden=704,
        window=128,
        adam_rate=2e-3,
        muon_rate=5e-3,
        single_threaded=False,
    ),
}

PRETRAINING = Config(budget=3_000_000, max_epochs=1, weight_decay=0.1)
