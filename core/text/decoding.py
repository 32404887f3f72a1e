import charset_normalizer

ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]


def decode(data: bytes) -> str | None:
    """A user's file as text, or None if it is not text."""
    # Data is not prose. A sample would miss Hangul on only the last line, formulas would count as
    # noise, and English headings would speak for a Western encoding.
    readings = charset_normalizer.from_bytes(
        data,
        cp_isolation=ENCODINGS,
        steps=1,
        chunk_size=len(data),
        threshold=10.0,
        language_threshold=1.0,
        preemptive_behaviour=False,
    )
    # The best guess comes first, but prefer UTF-8: bytes are rarely valid UTF-8 by chance.
    return str(min(readings, key=lambda reading: reading.encoding != "utf_8")) if readings else None
