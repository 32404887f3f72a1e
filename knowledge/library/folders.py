"""Which files in a folder someone means to import."""

from pathlib import Path, PurePath

STRAYS = {"thumbs.db", "desktop.ini", "__macosx"}


def is_stray(path: PurePath) -> bool:
    """What operating systems and open editors leave lying about."""
    return any(part.startswith((".", "~$")) or part.lower() in STRAYS for part in path.parts)


def files_in(path: Path) -> list[Path]:
    """In an order that makes "notice.pdf" the original, and "notice (1).pdf" or "old/notice.pdf" the copy."""
    if not path.is_dir():
        return [path]
    files = (file for file in path.rglob("*") if file.is_file() and not is_stray(file.relative_to(path)))
    return sorted(files, key=lambda file: (len(file.parts), file.parent, file.stem, file.suffix))
