"""A small table as a figure, with each row's heading at its left."""

from collections.abc import Sequence

from knowledge.generators.base import Figure, Words, both
from knowledge.generators.bilingual import joined, sentences
from knowledge.generators.drawing import FILL, WARM, WHITE, Canvas

UNKNOWN = "□"
HEADING_WIDTH, CELL_WIDTH, ROW_HEIGHT = 84, 58, 42


def table(title: Words, top: Sequence[Words], bottom: Sequence[Words]) -> Figure:
    def draw(canvas: Canvas) -> None:
        canvas.text(((HEADING_WIDTH + CELL_WIDTH * (len(top) - 1)) / 2, ROW_HEIGHT + 20), title)
        for y, role, (heading, *cells) in [(0, "top", top), (-ROW_HEIGHT, "bottom", bottom)]:
            canvas.box((0, y), HEADING_WIDTH, ROW_HEIGHT, fill=FILL)
            canvas.text((HEADING_WIDTH / 2, y + ROW_HEIGHT / 2), heading)
            for column, cell in enumerate(cells):
                x = HEADING_WIDTH + column * CELL_WIDTH
                canvas.box((x, y), CELL_WIDTH, ROW_HEIGHT, fill=WARM if cell == UNKNOWN else WHITE)
                canvas.text((x + CELL_WIDTH / 2, y + ROW_HEIGHT / 2), cell, role=role)

    korean, english = both(title)
    columns = (joined(column, ": ") for column in zip(top, bottom, strict=True))
    return Figure(draw, sentences((f"표: {korean}.", f"Table: {english}."), joined(columns)))
