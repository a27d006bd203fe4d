"""How much the server takes on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    characters: int = 250_000
    """In one text, markup included."""
    requests: int = 128
    """Being received or checked at one time."""
    upload_seconds: float = 30

    @property
    def request_bytes(self) -> int:
        # An emoji, escaped for JSON and then for a form, takes 16 bytes.
        return 16 * self.characters + 100_000
