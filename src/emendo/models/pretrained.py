"""A pretrained encoder-decoder from the Hugging Face Hub or a folder, behind the model interface."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import torch
import torch.nn.functional as F
import transformers
from tokenizers import Tokenizer, pre_tokenizers
from torch import Tensor
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer, DynamicCache, EncoderDecoderCache

from emendo.errors import EmendoError
from emendo.models.detector import Detector
from emendo.models.interface import EncoderDecoder, Memory, State
from emendo.runtime.description import SpecialTokens, literal

transformers.logging.disable_progress_bar()

# On sentences this short, the fused kernel's backward pass is ten times slower on a CPU.
ATTENTION = {"cpu": "eager", "cuda": "sdpa"}


@dataclass(kw_only=True)
class CachedState(State):
    """The library's cache has a row for each hypothesis: [batch * beam, ...]."""

    cache: EncoderDecoderCache
    beam: int = 1

    def reorder(self, sentences: Tensor, origins: Tensor) -> None:
        rows: Any = (sentences[:, None] * self.beam + origins).flatten()
        self.cache.self_attention_cache.reorder_cache(rows)
        # A sentence's hypotheses all hold the same source, so trading places changes nothing there.
        if origins.shape != (len(self.shared["mask"]), self.beam):
            self.cache.cross_attention_cache.reorder_cache(rows)
        self.beam = origins.size(1)
        super().reorder(sentences, origins)


class Pretrained(EncoderDecoder):
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network
        if network.config.model_type == "bart":
            self.opening = network.config.bos_token_id

    @classmethod
    def build(cls, settings: dict[str, Any]) -> Self:
        config = AutoConfig.for_model(**{key: value for key, value in settings.items() if key != "detector"})
        model = cls(AutoModelForSeq2SeqLM.from_config(config, attn_implementation=ATTENTION["cpu"]))
        model.set_detector(settings.get("detector", False))
        return model

    @classmethod
    def fetch(cls, name: str) -> tuple[Self, Tokenizer, SpecialTokens]:
        try:
            network = AutoModelForSeq2SeqLM.from_pretrained(
                name, attn_implementation=ATTENTION["cpu"], use_safetensors=True, dtype=torch.float32
            )
            tokenizer = Tokenizer.from_str(AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str())
        except (OSError, ValueError) as error:
            cause = str(error).splitlines()[0]
            raise EmendoError(f"cannot load the encoder-decoder '{name}': {cause}") from error
        if isinstance(tokenizer.pre_tokenizer, pre_tokenizers.ByteLevel):
            # A word then has the same tokens whether or not it starts the sentence.
            tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
        config = network.config
        tokens = SpecialTokens(
            start=config.decoder_start_token_id, end=config.eos_token_id, pad=config.pad_token_id
        )
        return cls(network), literal(tokenizer), tokens

    def settings(self) -> dict[str, Any]:
        settings: dict[str, Any] = self.network.config.to_diff_dict()
        for unused in ("id2label", "label2id", "task_specific_params"):
            settings.pop(unused, None)
        return settings | {"detector": self.detector is not None}

    def set_detector(self, wanted: bool) -> None:
        self.detector = (self.detector or Detector(self.network.config.hidden_size)) if wanted else None

    def embed(self, source: Tensor) -> Tensor:
        embedded: Tensor = self.network.get_encoder().embed_tokens(source)
        return embedded

    def encode(self, embedded: Tensor, mask: Tensor) -> Memory:
        if self.network.config._attn_implementation != (attention := ATTENTION[embedded.device.type]):
            self.network.set_attn_implementation(attention)
        output = self.network.get_encoder()(inputs_embeds=embedded, attention_mask=mask)
        return Memory(output.last_hidden_state, mask)

    def decode(self, previous: Tensor, memory: Memory) -> Tensor:
        hidden: Tensor = self.network.get_decoder()(
            input_ids=previous,
            encoder_hidden_states=memory.states,
            encoder_attention_mask=memory.mask,
            use_cache=False,
        ).last_hidden_state
        return hidden

    def begin(self, memory: Memory) -> State:
        cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        return CachedState({"states": memory.states, "mask": memory.mask}, cache=cache)

    def step(self, previous: Tensor, state: State) -> Tensor:
        assert isinstance(state, CachedState)
        states, mask = state.shared["states"], state.shared["mask"].repeat_interleave(state.beam, 0)
        hidden: Tensor = self.network.get_decoder()(
            input_ids=previous.reshape(-1, 1),
            # After the first step the cache holds their keys and values, and only their shape is read.
            encoder_hidden_states=states[:1].expand(len(mask), -1, -1) if state.position else states,
            encoder_attention_mask=mask,
            cache=state.cache,
            use_cache=True,
        ).last_hidden_state
        state.position += 1
        return hidden.view(*previous.shape, -1)

    def logits(self, hidden: Tensor, candidates: Tensor | None = None) -> Tensor:
        if getattr(self.network.config, "scale_decoder_outputs", False):
            hidden = hidden * hidden.size(-1) ** -0.5
        weight = self.network.get_output_embeddings().weight
        bias = getattr(self.network, "final_logits_bias", None)
        rows = slice(None) if candidates is None else candidates
        return F.linear(hidden, weight[rows], None if bias is None else bias[0, rows])

    def set_dropout(self, rate: float) -> None:
        """Drop out at `rate` on the residual branches. Families keep the rate in a module or a number."""
        super().set_dropout(rate)
        for module in self.modules():
            if isinstance(getattr(module, "dropout", None), float):
                module.dropout = 0.0 if "Attention" in type(module).__name__ else rate  # type: ignore[assignment]
            if hasattr(module, "activation_dropout"):
                module.activation_dropout = 0.0  # type: ignore[assignment]

    def keep_tokens(self, kept: Sequence[int]) -> None:
        """Shrink the vocabulary to the tokens `kept`, numbered in that order."""
        network, rows = self.network, torch.tensor(kept)
        for layer in (network.get_input_embeddings(), network.get_output_embeddings()):
            layer.weight.data[: len(kept)] = layer.weight.data[rows]
            if network.get_output_embeddings().weight is layer.weight:
                break
        bias = getattr(network, "final_logits_bias", None)
        network.resize_token_embeddings(len(kept))
        if bias is not None:
            network.final_logits_bias = bias[:, rows]
