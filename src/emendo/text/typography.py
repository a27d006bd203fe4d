"""The plain form in which a model sees text, and the way back to the writer's own quotes."""

import re
from typing import NamedTuple

# One character for one, so that offsets hold.
STRAIGHT = str.maketrans("‘’“”„", '\'\'"""')


def plain(text: str) -> str:
    """`text` on one line, with single spaces and straight quotes."""
    return " ".join(text.translate(STRAIGHT).split())


class QuoteStyle(NamedTuple):
    """Whether a writer curls apostrophes, and double quotes."""

    curly_single: bool = False
    curly_double: bool = False

    def near(self, text: str) -> QuoteStyle:
        """The style of `text`. A mark that it lacks follows the other; with neither, this style holds."""
        single = text.count("’") + text.count("‘") - text.count("'")
        double = text.count("”") + text.count("“") - text.count('"')
        if not single and not double:
            return self
        return QuoteStyle(
            single > 0 if single else self.curly_single or (double > 0 and not self.curly_double),
            double > 0 if double else self.curly_double or (single > 0 and not self.curly_single),
        )

    def write(self, replacement: str, before: str) -> str:
        """`replacement`, which follows the character `before`, in this style."""
        text = (before or " ") + replacement
        for straight, (opening, closing), curly in zip("'\"", (("‘", "’"), ("“", "”")), self, strict=True):
            if curly:
                text = re.sub(rf"(?<=[\s(\[]){straight}", opening, text).replace(straight, closing)
        return text[1:]
