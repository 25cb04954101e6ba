"""The text encoder: a pretrained BERT with heads that score controls, mark a step and judge a risk."""

import json
import tempfile
from pathlib import Path
from typing import NamedTuple

import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from taploop.language.encoder import MARKS, RISKS, VERBS, Encoded, packed

HEADS = 12
SHARPNESS = 20.0
"""Of the smooth maximum over a text's tokens."""
NARROW = 96
"""The width in which two words are compared."""


def with_han(spec: dict) -> dict:
    """An English vocabulary lacks most Chinese and Japanese characters, and would read them all as one."""
    vocabulary = spec["model"]["vocab"]
    codes = [("gb2312", range(0xB0, 0xD7)), ("euc_jp", [0xA4, 0xA5, *range(0xB0, 0xCF)])]
    for codec, rows in codes if isinstance(vocabulary, dict) else ():
        pairs = (bytes((row, cell)) for row in rows for cell in range(0xA1, 0xFF))
        for character in filter(str.isalpha, (pair.decode(codec, "replace") for pair in pairs)):
            vocabulary.setdefault(character, len(vocabulary))
    return spec


class Side(NamedTuple):
    """The tokens of the steps, or those of the labels."""

    words: Tensor
    states: Tensor
    owners: Tensor

    @property
    def pooled(self) -> Tensor:
        return (self.owners / self.owners.sum(0)).T @ self.states


class Coverage(nn.Module):
    """How well each word of a text is answered in another. A cosine hardly tells "Save" from "Save draft"."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mixture = nn.Parameter(torch.tensor([0.65, 0.25]))
        self.importance, self.narrow = nn.Linear(width, 1), nn.Linear(width, NARROW)
        self.compare = nn.Sequential(nn.Linear(3 * NARROW + 2, 64), nn.ReLU(), nn.Linear(64, 1, bias=False))
        nn.init.zeros_(self.importance.weight)
        nn.init.zeros_(self.compare[-1].weight)

    def forward(self, own: Side, other: Side) -> Tensor:
        """A row for each text of `own`, and a column for each of `other`."""
        in_context, by_itself = (
            torch.exp(SHARPNESS * functional.normalize(a) @ functional.normalize(b).T)
            for a, b in ((own.states, other.states), (own.words, other.words))
        )
        best = torch.stack([(each @ other.owners).log() / SHARPNESS for each in (in_context, by_itself)], 2)
        weights = (own.owners * (self.importance(own.states).sigmoid() + 1e-4)).T
        covered = weights @ (best * self.mixture).sum(2) / weights.sum(1, True)
        # Each token beside its counterpart in each other text.
        attention = in_context[:, None] * other.owners.T
        counterpart = attention / attention.sum(2, True) @ self.narrow(other.states)
        token = self.narrow(own.states)[:, None].expand_as(counterpart)
        pairs = torch.cat([token, (token - counterpart).abs(), token * counterpart, 3 * best], 2)
        return 10 * covered + (own.owners / own.owners.sum(0).sqrt()).T @ self.compare(pairs)[:, :, 0]


class Network(nn.Module):
    def __init__(self, base: str) -> None:
        super().__init__()
        spec = json.loads(Path(hf_hub_download(base, "tokenizer.json")).read_text(encoding="utf-8"))
        self.spec = json.dumps(with_han(spec | {"padding": None, "truncation": None}), ensure_ascii=False)
        self.tokenizer = Tokenizer.from_str(self.spec).compile()
        given = load_file(hf_hub_download(base, "model.safetensors"))
        known = given.pop("embeddings.word_embeddings.weight")
        self.width = width = known.shape[1]
        new = torch.randn(max(0, self.tokenizer.get_vocab_size() - len(known)), width) * known.std()
        self.words = nn.Embedding.from_pretrained(torch.cat([known, new]), freeze=False, sparse=True)
        given["embeddings.token_type_embeddings.weight"][1] = given[
            "embeddings.token_type_embeddings.weight"
        ][0]
        used = {
            name: each for name, each in given.items() if each.is_floating_point() and "pooler" not in name
        }
        self.bert = nn.ParameterDict({name.replace(".", "/"): each for name, each in used.items()})
        self.layers = sum(name.endswith("query.bias") for name in used)
        self.mixture = nn.Parameter(torch.tensor([1.0, -1.3]))
        self.bias, self.verbs = nn.Linear(width, 2), nn.Linear(width, len(VERBS))
        self.risks, self.marks = nn.Linear(width, len(RISKS)), nn.Linear(width, len(MARKS))
        self.of_step, self.of_label = Coverage(width), Coverage(width)
        nn.init.zeros_(self.bias.weight)

    def read(self, steps: list[str], labels: list[str] | None = None) -> Encoded:
        inputs = packed(steps, labels or [""], self.tokenizer)
        return Encoded(*self(**{name: torch.from_numpy(each) for name, each in inputs.items()}))

    def forward(
        self, ids: Tensor, positions: Tensor, capitals: Tensor, steps: Tensor, labels: Tensor
    ) -> tuple[Tensor, ...]:
        """`steps` and `labels` say for each of their tokens, in turn, which text it belongs to."""
        words = self.words(ids)
        own, other = steps @ steps.T, labels @ labels.T
        count, rest = steps.shape[0], labels.shape[0]
        together = torch.cat([functional.pad(own, (0, rest)), functional.pad(other, (count, 0))])
        with torch.autocast("cpu", enabled=self.training):
            states = self.encode(words, positions, capitals, (together - 1) * 1e4).float()
        step, label = Side(words[:count], states[:count], steps), Side(words[count:], states[count:], labels)
        cosine = functional.normalize(step.pooled) @ functional.normalize(label.pooled).T
        fits = 10 * (self.mixture[0] * cosine + self.mixture[1])
        fits = fits + self.of_step(step, label) + self.of_label(label, step).T
        fits = fits + self.bias(step.pooled)[:, :1] + self.bias(label.pooled)[:, 1:].T
        return fits, self.verbs(step.pooled), self.risks(step.pooled), self.marks(step.states)

    def encode(self, words: Tensor, positions: Tensor, capitals: Tensor, mask: Tensor) -> Tensor:
        def linear(name: str, x: Tensor) -> Tensor:
            return functional.linear(x, self.bert[f"{name}/weight"], self.bert[f"{name}/bias"])

        def norm(name: str, x: Tensor) -> Tensor:
            own = (self.bert[f"{name}/LayerNorm/{part}"] for part in ("weight", "bias"))
            return functional.layer_norm(x, (self.width,), *own, 1e-12)

        def drop(x: Tensor) -> Tensor:
            return functional.dropout(x, 0.1, self.training)

        x = words + functional.embedding(positions, self.bert["embeddings/position_embeddings/weight"])
        x = x + functional.embedding(capitals, self.bert["embeddings/token_type_embeddings/weight"])
        x, size = drop(norm("embeddings", x)), self.width // HEADS
        for layer in (f"encoder/layer/{number}" for number in range(self.layers)):
            parts = (linear(f"{layer}/attention/self/{part}", x) for part in ("query", "key", "value"))
            query, key, value = (part.reshape(-1, HEADS, size).transpose(0, 1) for part in parts)
            attention = (query / size**0.5 @ key.transpose(1, 2) + mask.to(query.dtype)).softmax(2)
            seen = (attention @ value).transpose(0, 1).reshape(-1, self.width)
            x = norm(f"{layer}/attention/output", x + linear(f"{layer}/attention/output/dense", seen))
            wide = functional.gelu(linear(f"{layer}/intermediate/dense", x))
            x = norm(f"{layer}/output", x + drop(linear(f"{layer}/output/dense", wide)))
        return x

    def export(self, folder: Path) -> None:
        """As 8-bit ONNX."""
        inputs = packed(["Tap the gear", "Help me"], ["Settings", "Help", "About"], self.tokenizer)
        axes = {name: {axis: f"{name}_{axis}" for axis in range(each.ndim)} for name, each in inputs.items()}
        with tempfile.TemporaryDirectory() as scratch:
            torch.onnx.export(
                self.eval(), tuple(map(torch.from_numpy, inputs.values())), whole := f"{scratch}/whole.onnx",
                input_names=list(inputs), output_names=list(Encoded._fields), dynamic_axes=axes, dynamo=False,
            )  # fmt: skip
            quantize_dynamic(
                whole, folder / "encoder.onnx", ["MatMul", "Gather"], per_channel=True, reduce_range=True
            )
        (folder / "tokenizer.json").write_text(self.spec, encoding="utf-8")
