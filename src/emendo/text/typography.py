"""The plain form in which a model sees text, in training and in use."""

# One character for one, so that offsets hold.
STRAIGHT = str.maketrans("‘’“”„", "''\"\"\"")


def plain(text: str) -> str:
    """`text` on one line, with single spaces and straight quotes."""
    return " ".join(text.translate(STRAIGHT).split())
