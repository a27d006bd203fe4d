"""Unpacking a corpus's archive: whole and checked, or not at all."""

import gzip
import shutil
import tarfile
from hashlib import sha256
from pathlib import Path, PurePosixPath, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import IO

from emendo.corpus.public.catalogue import Source
from emendo.corpus.public.download import opened
from emendo.errors import EmendoError


def fetch_archive(source: Source, location: str, folder: Path, verify: bool = True) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent) as temporary:
        draft = Path(temporary, folder.name)
        with opened(location) as stream:
            _unpack(stream, source, draft, location)
        for name, digest in source.files.items():
            if not (draft / name).is_file():
                raise EmendoError(f"{location} has no {name}, so it is not the archive of {source.path}")
            if verify and sha256((draft / name).read_bytes()).hexdigest() != digest:
                raise EmendoError(
                    f"{name} in {location} differs from the copy that Emendo knows, so scores may too: "
                    "pass --no-verify to take it all the same"
                )
        draft.rename(folder)


def _unpack(stream: IO[bytes], source: Source, folder: Path, location: str) -> None:
    """Only plain files are copied, and only to the catalogue's folders: no link is ever made."""
    with gzip.open(stream) as unzipped, tarfile.open(fileobj=unzipped, mode="r|") as archive:
        for member in archive:
            strictest = PureWindowsPath(member.name)  # It knows both slashes, and drives.
            if strictest.anchor or ".." in strictest.parts:
                raise EmendoError(f"{location} is refused: {member.name!r} points outside its folder")
            path = PurePosixPath(member.name)
            kept_in = source.keep.get("/".join(path.parent.parts[1:]))
            plain = member.isfile() and not {"\\", ":"} & set(path.name)
            if plain and kept_in is not None and (content := archive.extractfile(member)):
                (folder / kept_in).mkdir(parents=True, exist_ok=True)
                with (folder / kept_in / path.name).open("wb") as file:
                    shutil.copyfileobj(content, file)
        while unzipped.read(1 << 20):  # gzip's checksum comes after the archive's end.
            pass
