"""Amounts as a ruler, a road, clocks, jugs and a scale show them. Each takes a count of the small unit."""

from knowledge.generators.drawing import ACCENT, FILL, NONE, SHADE, WARM, WHITE, Canvas, Point, arc, towards

WIDTH = 400
JUG_HEIGHT = 150


def ruler(canvas: Canvas, millimetres: int) -> None:
    canvas.box((-14, -52), WIDTH + 28, 52, fill=WHITE)
    _straight_scale(canvas, 10)
    canvas.text((WIDTH - 21, -42), "cm", size=13)
    canvas.box((0, 4), WIDTH * millimetres / 100, 22, fill=WARM, role="amount")


def road(canvas: Canvas, metres: int) -> None:
    kilometres = metres // 1000 + 1
    _straight_scale(canvas, kilometres)
    canvas.text((WIDTH, -46), "(km)", size=15)
    canvas.box((0, 4), WIDTH * metres / 1000 / kilometres, 12, fill=SHADE, role="amount")


def clocks(canvas: Canvas, seconds: int) -> None:
    """A face for each turn of the second hand, shaded as far as it went."""
    for turn, start in enumerate(range(0, seconds, 60)):
        centre, end = (turn % 3 * 142, turn // 3 * -142), 90 - 6 * min(60, seconds - start)
        canvas.polygon(centre, *arc(centre, 65, 90, end), fill=FILL, colour=NONE, role="amount")
        _dial(canvas, centre, 65, 60, 5)
        for hour in (3, 6, 9, 12):
            canvas.text(towards(centre, 90 - 30 * hour, 46), str(hour), size=14)
        _needle(canvas, centre, end, 35)


def jugs(canvas: Canvas, millilitres: int) -> None:
    for jug, start in enumerate(range(0, millilitres, 1000)):
        x, top = jug * 77, JUG_HEIGHT + 14
        depth = JUG_HEIGHT * min(1000, millilitres - start) / 1000
        canvas.polygon(
            (x, 0), (x + 64, 0), (x + 64, depth), (x, depth), fill=SHADE, colour=NONE, role="amount"
        )
        canvas.line((x - 7, top + 5), (x, top - 5), (x, 0), (x + 64, 0), (x + 64, top))
        for tenth in range(1, 11):
            y = JUG_HEIGHT * tenth / 10
            canvas.line((x + 64, y), (x + (54 if tenth % 5 else 44), y), width=1, role="tick")
        canvas.text((x + 32, -16), ("1 L 그릇", "1 L jug"), size=15)
    for mark in (500, 1000):
        canvas.text((x + 70, JUG_HEIGHT * mark / 1000), f"{mark} mL", size=14, anchor="start")


def weighing_scale(canvas: Canvas, amount: int, unit: str) -> None:
    """A turn of the needle is five of `unit`. Tonnes are a truck, and kilograms a parcel."""
    canvas.box((-12, 108), 24, 14, fill=WHITE)
    canvas.box((-80, 122), 160, 7, fill=WHITE)
    if unit == "t":
        canvas.box((-56, 138), 76, 32, fill=WARM)
        canvas.polygon((20, 138), (56, 138), (56, 150), (44, 162), (20, 162), fill=SHADE)
        for wheel in (-36, 36):
            canvas.circle((wheel, 137), 7, fill=WHITE)
    else:
        canvas.box((-36, 129), 72, 36, fill=WARM)
    canvas.polygon((-120, -108), (120, -108), (104, 108), (-104, 108))
    canvas.circle((0, 0), 98, fill=WHITE)
    _dial(canvas, (0, 0), 98, 50, 10)
    for whole in range(5):
        canvas.text(towards((0, 0), 90 - 72 * whole, 71), str(whole))
    canvas.text((96, -92), unit)
    _needle(canvas, (0, 0), 90 - 360 * amount / 5000, 58)


def unit_square(canvas: Canvas, unit: str) -> None:
    canvas.box((0, 0), 120, 120, role="face")
    canvas.text((60, 60), f"1 {unit}²")
    canvas.text((60, -16), f"1 {unit}")
    canvas.text((-8, 60), f"1 {unit}", anchor="end")


def unit_cube(canvas: Canvas, unit: str) -> None:
    canvas.box((0, 0), 110, 110, role="face")
    canvas.polygon((0, 110), (110, 110), (150, 145), (40, 145), fill=WHITE)
    canvas.polygon((110, 0), (150, 35), (150, 145), (110, 110), fill=SHADE)
    canvas.text((55, 55), f"1 {unit}³")
    canvas.text((55, -16), f"1 {unit}")
    canvas.text((-8, 55), f"1 {unit}", anchor="end")
    canvas.text((140, 6), f"1 {unit}", anchor="start")


def _straight_scale(canvas: Canvas, wholes: int) -> None:
    """Marked in tenths. One line runs out and back for every tick, which keeps the stored figure small."""
    path: list[Point] = []
    for tick in range(wholes * 10 + 1):
        x, length = WIDTH * tick / wholes / 10, 7 if tick % 5 else 11 if tick % 10 else 16
        path += [(x, 0), (x, -length), (x, 0)]
        if tick % 10 == 0:
            canvas.text((x, -28), str(tick // 10), size=15, role="label")
    canvas.line(*path, width=1)


def _dial(canvas: Canvas, centre: Point, radius: float, ticks: int, long_every: int) -> None:
    path: list[Point] = []
    for tick in range(ticks):
        degrees, length = 90 - 360 * tick / ticks, radius / (14 if tick % long_every else 7)
        path += [towards(centre, degrees, reach) for reach in (radius, radius - length, radius)]
    canvas.line(*path, width=1)
    canvas.circle(centre, radius, fill=NONE)


def _needle(canvas: Canvas, centre: Point, degrees: float, length: float) -> None:
    canvas.line(centre, towards(centre, degrees, length), colour=ACCENT, width=2.5, role="needle")
    canvas.dot(centre, colour=ACCENT)
