"""Distillation (Hinton et al. 2015): the student learns another model's odds for every token."""

import torch
import torch.nn.functional as F
from tokenizers import Tokenizer
from torch import Tensor

from emendo.errors import EmendoError
from emendo.models.folder import load
from emendo.runtime.description import model_folder
from emendo.training.batch import Batch
from emendo.training.config import TeacherConfig


class Teacher:
    def __init__(self, config: TeacherConfig, tokenizer: Tokenizer, device: torch.device) -> None:
        model = load(model_folder(config.model))
        if model.tokenizer.get_vocab() != tokenizer.get_vocab():
            raise EmendoError(
                f"the teacher {config.model} has another vocabulary than its student: "
                "train it with `vocabulary.like` set to the student"
            )
        in_bf16 = torch.is_autocast_enabled(device.type)  # Then its weights are cast once, not at each step.
        self.network = model.network.to(device, torch.bfloat16 if in_bf16 else torch.float32).eval()
        self.share = config.share

    def loss(self, logits: Tensor, batch: Batch) -> Tensor:
        """The cross-entropy of the student's `logits` [tokens, vocabulary], along the pairs' targets."""
        network = self.network
        with torch.no_grad():
            memory = network.encode(network.embed(batch.source), batch.source_mask)
            odds, target = batch.predicted(network, memory)
            chances = odds.softmax(1)
            if self.share < 1:
                rest = chances.new_full((len(target), 1), 1 - self.share)
                chances.mul_(self.share).scatter_add_(1, target[:, None], rest)
        return F.cross_entropy(logits, chances)
