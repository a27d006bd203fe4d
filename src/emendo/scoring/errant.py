"""The ERRANT score (Bryant et al. 2017), as in the BEA-2019 shared task."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from emendo.corpus.m2 import M2Edit, M2Sentence, is_m2, parse_m2
from emendo.errors import EmendoError
from emendo.scoring.counts import Counts, FScore, checked_beta, total, total_by
from emendo.scoring.extraction import Extractor
from emendo.scoring.inputs import Gold, Input, Text, load, split_parallel
from emendo.scoring.signature import signature

CORRECT, WRONG, MISSED = Counts(tp=1), Counts(fp=1), Counts(fn=1)


class Match(NamedTuple):
    """One sentence's proposed edits beside one annotator's."""

    proposed: list[M2Edit]
    gold: list[M2Edit]

    def verdicts(self) -> Iterator[tuple[M2Edit, Counts]]:
        """Each edit that counts, as CORRECT, MISSED or WRONG. A correct edit has the gold edit's type."""
        proposed, gold = set(map(_identity, self.proposed)), set(map(_identity, self.gold))
        for edit in self.gold:
            yield edit, CORRECT if _identity(edit) in proposed else MISSED
        for edit in self.proposed:
            if _identity(edit) not in gold:
                yield edit, WRONG

    @property
    def counts(self) -> Counts:
        return total(verdict for _, verdict in self.verdicts())


# A sentence's match with each of its annotators.
type ErrantStats = list[Match]


class Errant:
    """Scores hypotheses, as plain text or as M2, against one gold M2 file as it was released."""

    def __init__(self, gold: Input, beta: float = 0.5, extractor: Extractor | None = None) -> None:
        self.gold = Gold(gold)
        self.beta = checked_beta(beta)
        self.extractor = extractor or Extractor()
        self.signature = signature("errant", self.gold.digest, beta=f"{beta:g}", **self.extractor.versions)

    def score(self, hypothesis: Input) -> FScore:
        return self.corpus_score(self.sentence_stats(hypothesis))

    def matches(self, hypothesis: Input) -> list[Match]:
        """For each sentence, the hypothesis's typed edits and the gold edits that it is scored against."""
        return choose(self.sentence_stats(hypothesis), self.beta)

    def sentence_stats(self, hypothesis: Input) -> list[ErrantStats]:
        text = load(hypothesis, "hypothesis")
        if is_m2(text.lines):
            proposed = self._read_m2(text)
        else:
            sentences = split_parallel(text, self.gold.sources, self.gold.name)
            proposed = self.extractor.extract(self.gold.sources, [(text.name, sentences)])
        return pair_up(proposed, self.gold.sentences)

    def sentence_counts(self, hypothesis: Input) -> list[Counts]:
        return [match.counts for match in self.matches(hypothesis)]

    def corpus_score(self, stats: Sequence[ErrantStats]) -> FScore:
        return score_matches(choose(stats, self.beta), self.beta, self.signature)

    def _read_m2(self, text: Text) -> list[M2Sentence]:
        sentences = parse_m2(text.lines, text.name)
        if len(sentences) != len(self.gold.sentences):
            raise EmendoError(
                f"{text.name} has {len(sentences)} sentences, "
                f"but {self.gold.name} has {len(self.gold.sentences)}"
            )
        for number, (sentence, source) in enumerate(zip(sentences, self.gold.sources, strict=True), 1):
            if sentence.tokens != source:
                raise EmendoError(
                    f"sentence {number} of {text.name} has another source than in {self.gold.name}"
                )
        return sentences


def pair_up(hypothesis: Sequence[M2Sentence], gold: Sequence[M2Sentence]) -> list[ErrantStats]:
    def corrections(sentence: M2Sentence) -> list[list[M2Edit]]:
        return [[edit for edit in edits if edit.type != "UNK"] for edits in sentence.annotations.values()]

    return [
        [Match(proposed, wanted) for proposed in corrections(written) for wanted in corrections(annotated)]
        for written, annotated in zip(hypothesis, gold, strict=True)
    ]


def choose(stats: Sequence[ErrantStats], beta: float) -> list[Match]:
    """For each sentence in turn, the match that makes the corpus score so far highest, to four places."""

    def merit(match: Match) -> tuple[float, int, int, int]:
        counts = so_far.plus(match.counts)
        precision, recall = counts.precision, counts.recall
        # From precision and recall, as in `errant_compare`: `Counts.f` would round some halves the other way.
        f = (1 + beta**2) * precision * recall / (beta**2 * precision + recall or 1)
        return round(f, 4), counts.tp, -counts.fp, -counts.fn

    so_far = Counts()
    chosen = []
    for matches in stats:
        chosen.append(max(matches, key=merit))
        so_far = so_far.plus(chosen[-1].counts)
    return chosen


def score_matches(matches: Iterable[Match], beta: float = 0.5, signature: str = "") -> FScore:
    by_type = total_by((edit.type, verdict) for match in matches for edit, verdict in match.verdicts())
    return FScore(total(by_type.values()), beta, signature, by_type)


def _identity(edit: M2Edit) -> tuple[int, int, str]:
    return edit.start, edit.end, edit.correction
