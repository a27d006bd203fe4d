"""The correctors that speed.py times. Each is a function from sentences to corrected sentences."""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path

import ctranslate2
from tokenizers import Tokenizer

import emendo
from emendo.models.folder import Model, load, open_model
from emendo.runtime.description import EMBEDDED
from emendo.runtime.engine import output_limit
from emendo.runtime.exported import ExportedEngine
from emendo.text.english import readings

type System = Callable[[list[str]], list[str]]


def ours(threads: int) -> System:
    """Everything that a caller of the API waits for, with no sentence or rare word known beforehand."""
    engine = ExportedEngine(EMBEDDED, threads)

    def correct(texts: list[str]) -> list[str]:
        readings._other_readings.cache_clear()
        return [result.text for result in emendo.Corrector(engine).correct_many(texts, "lines")]

    return correct


def with_full_vocabulary() -> Model:
    """BART-base's own vocabulary on our fine-tuned layers, so that it makes the same corrections."""
    model, trimmed = open_model("facebook/bart-base"), load(EMBEDDED).network.state_dict()
    state = model.network.state_dict()
    layers = {name: trimmed[name] for name in state if trimmed[name].shape == state[name].shape}
    model.network.load_state_dict(layers, strict=False)
    return model


class _Converter(ctranslate2.converters.TransformersConverter):
    def __init__(self, model: Model) -> None:
        super().__init__("")
        self.model = model

    def _load(self) -> ctranslate2.specs.ModelSpec:
        from transformers import PreTrainedTokenizerFast

        special = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}
        tokenizer = PreTrainedTokenizerFast(tokenizer_object=self.model.tokenizer, **special)
        return ctranslate2.converters.transformers.BartLoader()(self.model.network.network, tokenizer)


def ctranslate2_settings(model: Model, folder: Path, threads: int) -> dict[str, System]:
    """CTranslate2 in int8, by batch size and by how it shares out the threads."""
    _Converter(model).convert(str(folder), quantization="int8")
    shared = ctranslate2.Translator(str(folder), intra_threads=threads)
    apart = ctranslate2.Translator(str(folder), intra_threads=1, inter_threads=threads)
    return {
        f"{name}, batches of {size}": _translating(translator, model.tokenizer, size)
        for name, translator in {"one worker": shared, "a worker a core": apart}.items()
        for size in (16, 32, 64)
    }


def _translating(translator: ctranslate2.Translator, tokenizer: Tokenizer, batch_size: int) -> System:
    def correct(texts: list[str]) -> list[str]:
        sources = [tokenizer.encode(text).tokens for text in texts]
        limit = output_limit(max(map(len, sources)))
        results = translator.translate_batch(
            sources, beam_size=1, max_batch_size=batch_size, max_decoding_length=limit
        )
        outputs = [list(map(tokenizer.token_to_id, result.hypotheses[0])) for result in results]
        return [text.strip() for text in tokenizer.decode_batch(outputs)]

    return correct


def transformers_generate(model: Model, batch_size: int = 32) -> System:
    import torch
    from transformers import GenerationConfig

    network, special = model.network.network.eval(), model.description.tokens
    network.generation_config = GenerationConfig(
        decoder_start_token_id=special.start, eos_token_id=special.end, pad_token_id=special.pad
    )

    def correct(texts: list[str]) -> list[str]:
        ordered, corrected = sorted(texts, key=len), {}
        for start in range(0, len(texts), batch_size):
            batch = ordered[start : start + batch_size]
            sources = [torch.tensor(model.tokenizer.encode(text).ids) for text in batch]
            padded = torch.nn.utils.rnn.pad_sequence(sources, True, special.pad)
            outputs = network.generate(
                padded, attention_mask=padded != special.pad, max_new_tokens=output_limit(padded.size(1))
            )
            corrected.update(zip(batch, model.tokenizer.decode_batch(outputs.tolist()), strict=True))
        return [corrected[text].strip() for text in texts]

    return correct


def harper(folder: Path) -> System:
    """Harper's WebAssembly build, from a folder in which `npm install harper.js` was run."""
    script = Path(__file__).with_name("harper.mjs").read_text(encoding="utf-8")
    command = ["node", "--input-type=module", "--eval", script]
    node = subprocess.Popen(
        command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    )

    def correct(texts: list[str]) -> list[str]:
        print(json.dumps(texts), file=node.stdin, flush=True)
        return json.loads(node.stdout.readline())

    return correct
