import pytest
import torch

from emendo import EmendoError
from emendo.models.export import export
from emendo.models.folder import Model, load
from emendo.models.pretrained import Pretrained
from emendo.models.trimming import trim
from emendo.runtime.description import EMBEDDED, load_description, load_tokenizer
from emendo.runtime.drafts import Search
from emendo.runtime.exported import ExportedEngine

SENTENCES = ["She go to school every day.", "We was happy, becuase the sun shined on us all afternoon."]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A tiny random BART, whose every weight matters."""
    torch.manual_seed(0)
    tokenizer, _ = trim(load_tokenizer(EMBEDDED), SENTENCES, 300)
    description = load_description(EMBEDDED).model_copy(update={"runtime": "torch", "checksums": {}})
    shape = {"d_model": 64, "vocab_size": 300, "scale_embedding": True}
    for side in ("encoder", "decoder"):
        shape |= {f"{side}_layers": 2, f"{side}_attention_heads": 4, f"{side}_ffn_dim": 96}
    network = Pretrained.build(description.settings | shape)
    for tensor in network.state_dict().values():
        tensor += torch.randn_like(tensor) * 0.1
    folder = tmp_path_factory.mktemp("trained")
    Model(network, tokenizer, description).save(folder)
    return folder


@pytest.fixture(scope="module")
def exported(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "exported"
    export(trained, folder)
    return folder


@torch.no_grad()
def log_probs(model, source, output):
    network, source = model.network, torch.tensor([source])
    memory = network.encode(network.embed(source), torch.ones_like(source, dtype=torch.bool))
    hidden = network.decode(torch.tensor([[model.description.tokens.start, *output[:-1]]]), memory)
    logits = network.logits(hidden)[0]
    network.pin_opening(logits, source[0, 0], torch.arange(len(output)) == 0)
    return logits.log_softmax(-1)[range(len(output)), output].tolist()


@pytest.mark.parametrize("sentence", SENTENCES)
def test_the_graphs_compute_what_torch_does(trained, exported, sentence):
    engine = ExportedEngine(exported).with_search(Search())
    source = engine.tokenizer.encode(sentence).ids
    (output,) = engine.generate([source])
    assert output.log_probs == pytest.approx(log_probs(load(trained), source, output.tokens), abs=0.1)


@pytest.mark.parametrize("liking", [-20, 20])
def test_barts_opening_token_comes_first_and_only_there(trained, liking, tmp_path):
    model = load(trained)
    opening = model.network.opening
    model.network.network.final_logits_bias[0, opening] = liking
    model.save(tmp_path / "biased")
    export(tmp_path / "biased", tmp_path / "exported")
    source = model.tokenizer.encode(SENTENCES[0]).ids
    (output,) = ExportedEngine(tmp_path / "exported").with_search(Search()).generate([source])
    assert output.tokens[0] == opening not in output.tokens[1:]
    assert output.log_probs == pytest.approx(log_probs(model, source, output.tokens), abs=0.1)


def test_a_model_with_no_detector_decodes_every_token(exported):
    engine = ExportedEngine(exported)
    sources = [engine.tokenizer.encode(" ".join(SENTENCES[:1] * 6)).ids]
    assert list(engine.generate(sources)) == list(engine.with_search(Search(margin=2)).generate(sources))


def test_an_exported_model_loads_back_for_training(trained, exported):
    original, restored = load(trained), load(exported)
    assert (restored.description.runtime, restored.description.checksums) == ("torch", {})
    tokens = original.tokenizer.encode(SENTENCES[1]).ids
    assert log_probs(restored, tokens, tokens) == pytest.approx(log_probs(original, tokens, tokens), abs=0.1)


def test_the_embedded_model_corrects_alike_on_torch():
    engine, model = ExportedEngine(EMBEDDED).with_search(Search()), load(EMBEDDED)
    source = engine.tokenizer.encode(SENTENCES[0]).ids
    (output,) = engine.generate([source])
    assert output.log_probs == pytest.approx(log_probs(model, source, output.tokens), abs=0.1)


def test_stages_are_averaged(trained, tmp_path):
    model = load(trained)
    model.network.network.model.encoder.layernorm_embedding.bias.data += 3
    model.network.set_detector(True)
    model.save(tmp_path / "later")
    export(tmp_path / "later", tmp_path / "mean", averaged_with=[trained, trained])
    first, mean = (
        load(f).network.network.model.encoder.layernorm_embedding for f in (trained, tmp_path / "mean")
    )
    assert torch.allclose(mean.bias, first.bias + 1, atol=1e-5)
    with pytest.raises(EmendoError, match="cannot be averaged"):
        export(trained, tmp_path / "mixed", averaged_with=[EMBEDDED])


def test_an_exported_model_is_not_rounded_a_second_time(exported, tmp_path):
    export(exported, tmp_path / "again")
    assert load_description(tmp_path / "again").checksums == load_description(exported).checksums


def test_export_overwrites_nothing(trained, exported):
    with pytest.raises(EmendoError, match="already exists"):
        export(trained, exported)


def test_a_trimmed_vocabulary_keeps_its_words_and_can_write_anything():
    full = load_tokenizer(EMBEDDED)
    trimmed, kept = trim(full, SENTENCES, 400)
    assert trimmed.get_vocab_size() == len(kept) <= 400
    assert [kept[token] for token in trimmed.encode(SENTENCES[0]).ids] == full.encode(SENTENCES[0]).ids
    assert trimmed.decode(trimmed.encode("Ünïcode 今日 </s>").ids).strip() == "Ünïcode 今日 </s>"
