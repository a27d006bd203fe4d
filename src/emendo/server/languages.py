"""The languages that the server answers to."""

from typing import NamedTuple

from emendo.errors import EmendoError

# One model serves them all: it leaves British and American spellings alone.
ENGLISH = {
    "en-US": "English (US)",
    "en-GB": "English (GB)",
    "en-AU": "English (Australian)",
    "en-CA": "English (Canadian)",
    "en-NZ": "English (New Zealand)",
    "en-ZA": "English (South African)",
    "en": "English",
}


class Language(NamedTuple):
    code: str
    name: str


def offered(model_language: str) -> list[Language]:
    names = ENGLISH if model_language == "en" else {model_language: model_language}
    return [Language(*entry) for entry in names.items()]


def choose(code: str, preferred_variants: list[str], model_language: str) -> Language:
    """The language that a request asks for. A variant that is not offered gets the plain language."""
    known = {language.code.lower(): language for language in offered(model_language)}
    if code == "auto":
        return next(known[name] for name in (*map(str.lower, preferred_variants), *known) if name in known)
    wanted = code.lower().replace("_", "-")
    if wanted.partition("-")[0] != model_language:
        raise EmendoError(
            f"{code[:20]!r} is not a language that this server checks. "
            f"It checks only {known[model_language].name}: use '{model_language}' or 'auto'."
        )
    return known.get(wanted, known[model_language])
