"""What a request to /v2/check asks for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self
from urllib.parse import parse_qsl

from emendo.errors import EmendoError
from emendo.server import languages
from emendo.server.annotation import AnnotatedText, Text
from emendo.server.languages import Language
from emendo.server.rules import RULES
from emendo.text.english.language import is_foreign
from emendo.text.passages import Passage
from emendo.text.typography import plain

MOST_FIELDS = 1000
# Characters that are enough to tell a language by.
SAMPLE = 2000

Fields = Mapping[str, str]


@dataclass(frozen=True)
class Query:
    text: AnnotatedText
    language: Language
    detect_language: bool
    picky: bool
    ignore: frozenset[str]

    @classmethod
    def parse(cls, form: bytes, model_language: str) -> Self:
        fields = _fields(form)
        if "language" not in fields:
            raise EmendoError(
                "Missing 'language', such as 'en-US' or 'auto'. Parameters are form-encoded, not JSON."
            )
        if ("text" in fields) == ("data" in fields):
            raise EmendoError("Set exactly one of 'text' and 'data'.")
        if fields.get("level", "default") not in ("default", "picky"):
            raise EmendoError("'level' must be 'default' or 'picky'.")
        return cls(
            language=languages.choose(fields["language"], _list(fields, "preferredVariants"), model_language),
            detect_language=fields["language"] == "auto",
            picky=fields.get("level") == "picky",
            ignore=_ignored(fields),
            text=AnnotatedText([Text(text=fields["text"])])
            if "text" in fields
            else AnnotatedText.from_json(fields["data"]),
        )

    def passages(self) -> Iterator[Passage]:
        if self.ignore == RULES.keys():
            return
        for passage in self.text.passages():
            # A short sentence may pass for English when its paragraph does not.
            if not (self.detect_language and self.is_foreign(passage.text)):
                yield passage

    def is_foreign(self, prose: str) -> bool:
        return self.language.code in languages.ENGLISH and is_foreign(plain(prose[:SAMPLE]))


def _fields(form: bytes) -> Fields:
    try:
        pairs = parse_qsl(form.decode(), keep_blank_values=True, errors="strict", max_num_fields=MOST_FIELDS)
    except UnicodeDecodeError:
        raise EmendoError("The parameters are not in UTF-8.") from None
    except ValueError:
        raise EmendoError(
            f"There are more than {MOST_FIELDS} parameters: write '&' in a text as %26."
        ) from None
    return dict(pairs)


def _list(fields: Fields, name: str) -> list[str]:
    return [entry for entry in map(str.strip, fields.get(name, "").split(",")) if entry]


def _ignored(fields: Fields) -> frozenset[str]:
    """The categories of error that the request turns off. Rules that Emendo lacks are passed over."""
    rules_on, groups_on, rules_off, groups_off = (
        set(_list(fields, name))
        for name in ("enabledRules", "enabledCategories", "disabledRules", "disabledCategories")
    )
    only = fields.get("enabledOnly", "").lower() in ("true", "yes")
    if only and (rules_off or groups_off):
        raise EmendoError("'enabledOnly' does not go with 'disabledRules' or 'disabledCategories'.")
    if only and not (rules_on or groups_on):
        raise EmendoError("'enabledOnly' needs 'enabledRules' or 'enabledCategories'.")
    if fields.get("mode") == "textLevelOnly":
        # No rule here looks past a sentence. A client that asks in both modes would show each match twice.
        return frozenset(RULES)
    return frozenset(
        category
        for category, rule in RULES.items()
        if rule.id not in rules_on
        and (rule.group.id not in groups_on if only else rule.id in rules_off or rule.group.id in groups_off)
    )
