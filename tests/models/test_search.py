import math
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import partial
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from emendo.errors import EmendoError
from emendo.models.engine import TorchEngine
from emendo.models.folder import new_model
from emendo.models.generation import generate
from emendo.models.sampling import drawn
from emendo.models.search import beam_search, best
from emendo.runtime.description import SpecialTokens
from emendo.runtime.engine import output_limit
from emendo.training.batch import Batch
from emendo.training.config import LossConfig
from emendo.training.objectives import likelihood

SOURCES = [[40, 41, 42, 43, 44, 2], [50, 2], [60, 61, 62, 2]]


def seeded(seed):
    return torch.Generator().manual_seed(seed)


def search(model, sources=SOURCES, **options):
    return generate([model.network], sources, model.description.tokens, **options)


@torch.no_grad()
def full_pass(model, source, output):
    """[output, vocabulary] log-probabilities, with no cache."""
    network, source = model.network, torch.tensor([source])
    memory = network.encode(network.embed(source), torch.ones_like(source, dtype=torch.bool))
    previous = torch.tensor([[model.description.tokens.start, *output[:-1]]])
    return network.logits(network.decode(previous, memory))[0].log_softmax(1)


class Bigrams:
    """A model whose every path can be scored by hand. Token 0 starts and token 1 ends."""

    special = SpecialTokens(start=0, end=1, pad=0)

    def __init__(self, log_probs):
        self.table = log_probs

    def log_probs(self, previous):
        return self.table[previous]

    def reorder(self, sentences, origins):
        pass

    def search(self, beam, limit):
        return beam_search(self, torch.tensor([limit]), self.special, beam)[0].tokens


def test_a_beam_of_one_is_greedy(any_model):
    for source, found in zip(SOURCES, search(any_model), strict=True):
        assert full_pass(any_model, source, found.tokens).argmax(1).tolist() == found.tokens
        assert found.tokens[-1] == 2 or len(found.tokens) == output_limit(len(source))


def test_a_sentence_has_the_same_output_alone_and_in_a_batch(any_model):
    for source, found in zip(SOURCES, search(any_model, beam=4), strict=True):
        assert search(any_model, [source], beam=4)[0].tokens == found.tokens


def test_noise_changes_the_output_but_not_its_log_probabilities(any_model):
    def noisy(beta, seed):
        return search(any_model, beam=3, choose=partial(best, beta=beta, rng=seeded(seed)))

    found = noisy(30, seed=1)
    assert found == noisy(30, seed=1) != noisy(30, seed=2)
    assert noisy(0, seed=1) == search(any_model, beam=3)
    for source, (tokens, log_probs) in zip(SOURCES, found, strict=True):
        expected = full_pass(any_model, source, tokens)[range(len(tokens)), tokens]
        assert log_probs == pytest.approx(expected.tolist(), abs=1e-3)


def test_a_search_in_bf16_scores_as_fp32_would(any_model):
    rounded = deepcopy(any_model.network).to(torch.bfloat16)
    found = generate([rounded], SOURCES, any_model.description.tokens, beam=3)
    for source, (tokens, log_probs) in zip(SOURCES, found, strict=True):
        expected = full_pass(any_model, source, tokens)[range(len(tokens)), tokens]
        assert (torch.tensor(log_probs) - expected).abs().mean() < 0.15


def test_a_beam_finds_what_greedy_search_misses():
    chances = [[0, 0, 0.6, 0.4], [0, 1, 0, 0], [0.3, 0.4, 0, 0.3], [0, 1, 0, 0]]
    model = Bigrams(torch.tensor(chances).log())
    assert model.search(beam=1, limit=2) == [2, 1]
    assert model.search(beam=2, limit=2) == [3, 1]


@pytest.mark.parametrize("seed", range(5))
def test_with_room_for_every_path_the_best_score_per_token_wins(seed):
    # Tokens 0 to 3 have 121 paths of at most 4 tokens; the others only make room for the beam.
    logits = torch.full((128, 128), -math.inf)
    logits[:, :4] = 2 * torch.randn(128, 4, generator=seeded(seed))
    model = Bigrams(logits.log_softmax(1))
    paths = [[*words, 1] for length in range(4) for words in product([0, 2, 3], repeat=length)]
    assert model.search(128, limit=4) == max(
        paths, key=lambda path: model.table[[0, *path[:-1]], path].mean()
    )


@given(st.integers(1, 700), st.integers(1, 12), st.integers(0, 99))
def test_choosing_by_blocks_is_top_k(candidates, k, seed):
    scores, k = torch.randn(3, candidates, generator=seeded(seed)), min(k, candidates)
    values, numbers = best(scores, k)
    assert values.equal(scores.topk(k).values)
    assert values.equal(scores.gather(1, numbers))


def test_sparing_hopeless_candidates_their_noise_changes_no_odds():
    scores = torch.full((8000, 512), -30.0)
    scores[:, ::50] = -torch.arange(11.0)
    values, lazily = best(scores, 2, beta=8, rng=seeded(0))
    literally = (scores + 8 * torch.rand(scores.shape, generator=seeded(1))).topk(2)
    for place in range(2):
        odds = [chosen[:, place].bincount(minlength=512) / 8000 for chosen in (lazily, literally.indices)]
        torch.testing.assert_close(*odds, atol=0.025, rtol=0)
    torch.testing.assert_close(values.mean(0), literally.values.mean(0), atol=0.06, rtol=0)


@pytest.mark.parametrize("temperature", [0.5, 1, 2])
def test_samples_follow_the_tempered_distribution(temperature):
    scores = 3 * torch.randn(150, generator=seeded(0))
    _, chosen = drawn(scores.repeat(10_000, 1), 1, temperature, seeded(1))
    odds = chosen.flatten().bincount(minlength=150) / 10_000
    torch.testing.assert_close(odds, (scores / temperature).softmax(0), atol=0.015, rtol=0)


def test_an_engine_averages_the_distributions_of_different_architectures(random_model, tmp_path):
    models = {tmp_path / kind: random_model(kind) for kind in ("transformer-tiny", "cnn-tiny", "lstm-tiny")}
    for folder, model in models.items():
        model.save(folder)
    engine = TorchEngine(list(models), beam=3)
    with ThreadPoolExecutor(2) as pool:
        found, again = pool.map(engine.generate, [SOURCES, SOURCES])
    assert found == again
    assert engine.generate([]) == []
    for source, (tokens, log_probs) in zip(SOURCES, found, strict=True):
        mean = sum(full_pass(model, source, tokens).exp() for model in models.values()) / 3
        assert log_probs == pytest.approx(mean.log()[range(len(tokens)), tokens].tolist(), abs=1e-3)


def test_an_ensemble_needs_one_vocabulary(random_model, tmp_path):
    random_model("lstm-tiny").save(tmp_path / "a")
    new_model("lstm-tiny", ["Зовсім інші слова."], 300).save(tmp_path / "b")
    with pytest.raises(EmendoError, match="vocabularies differ"):
        TorchEngine([tmp_path / "a", tmp_path / "b"])


@pytest.mark.parametrize("liking", [-50, 50])
@pytest.mark.parametrize("beam", [1, 3])
def test_barts_opening_token_comes_first_and_only_there(random_model, liking, beam):
    model = random_model("bart")
    opening = model.network.opening
    model.network.network.final_logits_bias[0, opening] = liking
    for tokens, log_probs in search(model, [[opening, *source] for source in SOURCES], beam=beam):
        assert (tokens[0], log_probs[0]) == (opening, 0)
        assert opening not in tokens[1:]


def test_training_does_not_ask_bart_to_place_its_opening_token(random_model):
    model = random_model("bart")
    network, rows = model.network, [[model.network.opening, *source] for source in SOURCES]
    batch = Batch.of(rows, rows, model.description.tokens, torch.device("cpu"))
    loss = likelihood.Likelihood(LossConfig(), np.ones(1), untrained=False)

    def losses(liking):
        network.network.final_logits_bias[0, network.opening] = liking
        embedded = network.embed(batch.source)
        return loss(network, batch, embedded).item(), likelihood.log_probs(network, batch, embedded).tolist()

    assert losses(-50) == losses(50)
