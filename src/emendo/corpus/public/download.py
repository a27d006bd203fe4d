"""The bytes at an address or in a file, as a stream."""

import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from importlib.metadata import version
from pathlib import Path
from typing import IO
from urllib.error import URLError
from urllib.request import Request, urlopen
from xml.etree.ElementTree import ParseError

from emendo.errors import EmendoError

TIMEOUT_SECONDS = 60


@contextmanager
def opened(location: str) -> Iterator[IO[bytes]]:
    """It is unpacked as it arrives, so the faults of both are explained here."""
    try:
        with _open(location) as stream:
            yield stream
    except (URLError, HTTPException, ConnectionError, TimeoutError) as error:
        raise EmendoError(f"cannot download {location}: {error}") from error
    except (EOFError, zlib.error, tarfile.TarError, ParseError, OSError) as error:
        if isinstance(error, OSError) and error.errno:  # The system's. gzip's and bz2's have no number.
            raise
        raise EmendoError(f"{location} is cut short, damaged or of another format: {error}") from error


def _open(location: str) -> IO[bytes]:
    if not location.startswith(("http://", "https://")):
        return Path(location).open("rb")
    # Wikimedia asks that a client name itself.
    request = Request(location, headers={"User-Agent": f"emendo/{version('emendo')}"})
    response: IO[bytes] = urlopen(request, timeout=TIMEOUT_SECONDS)
    return response
