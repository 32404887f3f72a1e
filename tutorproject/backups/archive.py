"""The archive's format: a ZIP of `database`, the data folder under `home/`, and `manifest.json`."""

import hashlib
import os
import zlib
from pathlib import Path
from typing import IO, Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import AwareDatetime, BaseModel

from core.errors import Refusal

FORMAT = 1
MANIFEST, DATABASE, HOME = "manifest.json", "database", "home"
# The ZIP's comment, which tells a backup under any name.
SIGNATURE = b"TutorGate backup"
CHUNK_BYTES = 1 << 20
NEWER_RELEASE = "This backup was made by a newer release of TutorGate. Upgrade TutorGate, then restore it."
# What zipfile raises, depending on which bytes went wrong.
_DAMAGE = (BadZipFile, EOFError, KeyError, NotImplementedError, RuntimeError, ValueError, zlib.error)


class Entry(BaseModel):
    size: int
    sha256: str


class Header(BaseModel):
    """The part of the manifest that every future format must keep."""

    format: int = FORMAT


class Manifest(Header):
    made_at: AwareDatetime
    database: Literal["sqlite", "postgresql"]
    migrations: list[tuple[str, str]]
    files: dict[str, Entry]
    # The database names these, but they were already gone from the disk.
    missing_files: list[str]


class Writer:
    def __init__(self, file: IO[bytes]) -> None:
        self.files: dict[str, Entry] = {}
        self.zip = ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1)
        self.zip.comment = SIGNATURE

    def add(self, name: str, path: Path) -> None:
        if not is_safe(name):
            raise Refusal(f"{path} has a name that cannot be restored on every system. Rename or move it.")
        with path.open("rb") as source, self.zip.open(name, "w", force_zip64=True) as target:
            self.files[name] = _copy(source, target)

    def describe(self, manifest: Manifest) -> None:
        self.zip.writestr(MANIFEST, manifest.model_dump_json(indent=1))


def is_backup(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - len(SIGNATURE)))
        return file.read(len(SIGNATURE)) == SIGNATURE


def is_safe(name: str) -> bool:
    """Whether a member would land inside the folder that it is unpacked into, on this system."""
    parts = name.split("/")
    is_plain = all(part not in {"", ".", ".."} and Path(part).name == part for part in parts)
    return is_plain and "\0" not in name and (name == DATABASE or (parts[0] == HOME and len(parts) > 1))


def read_manifest(path: Path) -> Manifest:
    try:
        with ZipFile(path) as archive:
            if archive.comment != SIGNATURE:
                raise Refusal(f"{path} is not a TutorGate backup.")
            names, text = archive.namelist(), archive.read(MANIFEST)
        if Header.model_validate_json(text).format > FORMAT:
            raise Refusal(NEWER_RELEASE)
        manifest = Manifest.model_validate_json(text)
    except _DAMAGE as error:
        raise Refusal(f"{path} is damaged, or is not a TutorGate backup.") from error
    if sorted(names) != sorted([MANIFEST, *manifest.files]) or DATABASE not in names:
        raise Refusal(f"{path} is damaged: its contents are not those that its manifest lists.")
    if unsafe := [name for name in manifest.files if not is_safe(name)]:
        raise Refusal(f"{path} holds an unsafe path: {unsafe[0]!r}.")
    return manifest


def unpack(path: Path, manifest: Manifest, folder: Path) -> None:
    """As plain, private files, each checked against the manifest."""
    with ZipFile(path) as archive:
        for name, expected in manifest.files.items():
            target = folder / name
            target.parent.mkdir(parents=True, exist_ok=True)
            target.touch(mode=0o600, exist_ok=False)
            try:
                with target.open("wb") as copy, archive.open(name) as source:
                    is_whole = archive.getinfo(name).file_size == expected.size
                    is_whole = is_whole and _copy(source, copy) == expected
                    flush_to_disk(copy)
            except _DAMAGE:
                is_whole = False
            if not is_whole:
                raise Refusal(f"{path} is damaged: {name!r} does not match its checksum.")


def flush_to_disk(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


def _copy(source: IO[bytes], target: IO[bytes]) -> Entry:
    digest, size = hashlib.sha256(), 0
    while chunk := source.read(CHUNK_BYTES):
        digest.update(chunk)
        size += target.write(chunk)
    return Entry(size=size, sha256=digest.hexdigest())
