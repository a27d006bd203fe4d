"""The zip that a Word file is. Parts that are not changed are copied as they are."""

import copy
import io
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from lxml import etree

from emendo.errors import EmendoError

# Unpacked. The text of a book of a thousand pages is about 20 MB of XML.
MOST_BYTES = 1 << 30
MOST_XML_BYTES = 100 << 20
# A file with a password, and one from Word 2003, start like this.
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
WORD_PART = re.compile(r"(?:wordprocessingml|ms-word)\.(?:[\w.]+\.)?(\w+)\+xml$")


class Package:
    def __init__(self, data: bytes, name: str) -> None:
        self.data, self.name = data, name
        self._xml_bytes = 0
        if data.startswith(COMPOUND_FILE):
            raise EmendoError(f"{name} has a password or is in Word's old format: save it as a plain .docx")
        with self._reading():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        members = self._zip.infolist()
        if sum(member.file_size for member in members) > MOST_BYTES:
            raise EmendoError(f"{name} is too large: it unpacks to more than {MOST_BYTES >> 20} MB")
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise self.damaged("it is packed in a way that Word does not read")
        types = self.xml("[Content_Types].xml")
        self._parts = {
            match[1]: part.get("PartName", "").lstrip("/")
            for part in types.iter("{*}Override")
            if (match := WORD_PART.search(part.get("ContentType", "")))
            and "/glossary/" not in part.get("PartName", "")
        }
        if "main" not in self._parts:
            # Some programs give the document's type by its extension instead.
            links = self.xml("_rels/.rels").iter("{*}Relationship")
            targets = [
                link.get("Target", "") for link in links if link.get("Type", "").endswith("/officeDocument")
            ]
            self._parts["main"] = "".join(targets[:1]).lstrip("/")

    def part(self, kind: str) -> str | None:
        """Where the part of a kind is: "main", "styles", "footnotes" and so on."""
        return self._parts.get(kind)

    def xml(self, part: str) -> etree._Element:
        with self._reading():
            member = self._zip.getinfo(part)
            self._xml_bytes += member.file_size
            if self._xml_bytes > MOST_XML_BYTES:
                raise EmendoError(
                    f"{self.name} is too large: its text is over {MOST_XML_BYTES >> 20} MB of XML"
                )
            with self._zip.open(member) as file:
                tree = etree.parse(file, etree.XMLParser(resolve_entities=False))
        if tree.docinfo.doctype:
            raise self.damaged(f"{part} declares a document type")
        return tree.getroot()

    def with_parts(self, changed: Mapping[str, etree._Element]) -> bytes:
        packed = io.BytesIO()
        with self._reading(), zipfile.ZipFile(packed, "w") as target:
            for member in self._zip.infolist():
                with target.open(copy.copy(member), "w") as file:
                    if member.filename in changed:
                        tree = changed[member.filename].getroottree()
                        tree.write(file, encoding="UTF-8", xml_declaration=True, standalone=True)
                    else:
                        with self._zip.open(member) as original:
                            shutil.copyfileobj(original, file)
        return packed.getvalue()

    def damaged(self, cause: object) -> EmendoError:
        return EmendoError(f"{self.name} is not a Word file, or is damaged: {cause}")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except KeyError as error:
            raise self.damaged("a part of it is missing") from error
        except (zipfile.BadZipFile, zlib.error, etree.LxmlError, EOFError, RuntimeError, ValueError) as error:
            raise self.damaged(str(error).partition("\n")[0] or "it is cut short") from error
