"""The M² score, as in the CoNLL-2014 shared task."""

from collections.abc import Sequence

from emendo.corpus.m2 import M2Sentence
from emendo.errors import EmendoError
from emendo.scoring.counts import Counts, FScore, checked_beta, total
from emendo.scoring.inputs import Gold, Input, check_size, load, split_parallel
from emendo.scoring.lattice import Lattice
from emendo.scoring.maxmatch import Arc, PhraseEdit, best_edits, count_correct, gold_arcs
from emendo.scoring.signature import signature

MAX_CELLS = 1_000_000

# A sentence's counts against each of its annotators.
type M2Stats = dict[int, Counts]


class M2:
    """Scores hypotheses against one gold M2 file."""

    def __init__(
        self, gold: Input, beta: float = 0.5, max_unchanged_words: int = 2, ignore_case_spacing: bool = False
    ) -> None:
        if max_unchanged_words < 0:
            raise EmendoError(f"the number of unchanged words cannot be {max_unchanged_words}")
        self.gold = Gold(gold)
        self.beta = checked_beta(beta)
        self.max_unchanged_words = max_unchanged_words
        self.ignore_case_spacing = ignore_case_spacing
        self.signature = signature(
            "m2",
            self.gold.digest,
            beta=f"{beta:g}",
            unchanged=max_unchanged_words,
            case_spacing="ignored" if ignore_case_spacing else "scored",
        )

    def score(self, hypothesis: Input) -> FScore:
        return self.corpus_score(self.sentence_stats(hypothesis))

    def sentence_stats(self, hypothesis: Input) -> list[M2Stats]:
        text = load(hypothesis, "hypothesis")
        sentences = split_parallel(text, self.gold.sources, self.gold.name)
        check_size(text.name, sentences, self.gold.sources, MAX_CELLS)
        return [self._stats(*pair) for pair in zip(sentences, self.gold.sentences, strict=True)]

    def choose(self, stats: Sequence[M2Stats]) -> list[int]:
        """For each sentence in turn, the annotator that makes the corpus score so far highest."""
        so_far = Counts()
        chosen = []
        for by_annotator in stats:
            totals = {annotator: so_far.plus(counts) for annotator, counts in by_annotator.items()}
            _, annotator = min((self._rank(counts), annotator) for annotator, counts in totals.items())
            so_far = totals[annotator]
            chosen.append(annotator)
        return chosen

    def sentence_counts(self, hypothesis: Input) -> list[Counts]:
        """Each sentence's counts against its chosen annotator; their sum is the corpus's."""
        return self._chosen(self.sentence_stats(hypothesis))

    def corpus_score(self, stats: Sequence[M2Stats]) -> FScore:
        return FScore(total(self._chosen(stats)), self.beta, self.signature)

    def _chosen(self, stats: Sequence[M2Stats]) -> list[Counts]:
        return [counts[annotator] for counts, annotator in zip(stats, self.choose(stats), strict=True)]

    def _rank(self, counts: Counts) -> tuple[float, int, float]:
        proposed, gold = counts.tp + counts.fp, counts.tp + counts.fn
        return -counts.f(self.beta), -counts.tp, proposed + self.beta**2 * gold

    def _stats(self, tokens: list[str], sentence: M2Sentence) -> M2Stats:
        if tokens == sentence.tokens:
            return {annotator: Counts(fn=len(gold)) for annotator, gold in sentence.annotations.items()}
        lattice = Lattice(sentence.tokens, tokens)
        readings: dict[frozenset[Arc], list[PhraseEdit]] = {}
        stats = {}
        for annotator, gold in sentence.annotations.items():
            rewarded = gold_arcs(lattice, gold, self.max_unchanged_words)
            if rewarded not in readings:
                readings[rewarded] = best_edits(lattice, rewarded, self.max_unchanged_words)
            edits = readings[rewarded]
            if self.ignore_case_spacing:
                edits = [edit for edit in edits if _letters(edit.original) != _letters(edit.correction)]
            correct = count_correct(edits, gold)
            stats[annotator] = Counts(correct, len(edits) - correct, len(gold) - correct)
        return stats


def _letters(tokens: Sequence[str]) -> str:
    return "".join(tokens).lower()
