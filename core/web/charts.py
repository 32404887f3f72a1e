"""What `core/chart.html` draws, with the Chart.js that the admin's theme carries."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Series:
    label: str
    points: list[tuple[float, float]]
    dashed: bool = False


@dataclass(frozen=True)
class LineChart:
    title: str
    x_label: str
    y_label: str
    series: list[Series]
    note: str = ""
    is_probability: bool = True

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)
