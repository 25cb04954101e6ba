"""Train the icon classifier, and write src/taploop/weights/icons.onnx. docs/pixels.md says what to install.

python training/train_icons.py ICON_FOLDER FONT_FOLDER
"""

import argparse
import random
from pathlib import Path

import icon_pictures
import icon_sets
import numpy as np
import onnx
import torch
from PIL import Image
from torch import nn

from taploop.models.icons import SIDE, glyph
from taploop.runtime import WEIGHTS

BATCH = 128
UNNAMED_SHARE = 0.36


def examples(masks: dict[str, list[Image.Image]], fonts: tuple[Path, ...], count: int):
    """Inputs and their classes. Class 0 has no name."""
    groups = list(masks.values())
    inputs, classes = np.empty((count, 2, SIDE, SIDE), np.float16), np.zeros(count, np.int64)
    for row in range(count):
        if random.random() > UNNAMED_SHARE:
            classes[row] = random.randrange(1, len(groups))
        mask = random.choice(groups[classes[row]])
        if not classes[row] and (kind := random.random()) < 0.32:
            mask = icon_pictures.lettering(fonts) if kind < 0.15 else None
            mask = icon_pictures.widget() if kind > 0.26 else mask
        inputs[row] = glyph(icon_pictures.control(mask, fonts))
    return torch.from_numpy(inputs), torch.from_numpy(classes)


def network(classes: int) -> nn.Module:
    def layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> list[nn.Module]:
        convolution = nn.Conv2d(inputs, outputs, kernel, stride, 1, bias=False)
        return [convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]

    return nn.Sequential(
        *layer(2, 32, 4, 2),
        *layer(32, 48, 3, 2),
        *layer(48, 64),
        *layer(64, 96, 3, 2),
        *layer(96, 96),
        *layer(96, 96, 3, 2),
        nn.Flatten(),
        nn.Dropout(0.15),
        nn.Linear(96 * 9, classes),
    )


def train(model: nn.Module, inputs: torch.Tensor, classes: torch.Tensor, epochs: int) -> None:
    batches = len(inputs) // BATCH
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, epochs * batches, pct_start=0.15)
    model.to(memory_format=torch.channels_last).train()
    for epoch in range(epochs):
        right = 0
        for rows in torch.randperm(len(inputs))[: batches * BATCH].view(batches, BATCH):
            batch = inputs[rows].bfloat16()
            batch[::2, 1] *= -1  # The same control in the opposite theme.
            batch = batch.roll((random.randint(-1, 1), random.randint(-1, 1)), (2, 3))
            with torch.autocast("cpu", torch.bfloat16):
                scores = model(batch.contiguous(memory_format=torch.channels_last))
            optimiser.zero_grad()
            nn.functional.cross_entropy(scores.float(), classes[rows], label_smoothing=0.02).backward()
            optimiser.step()
            schedule.step()
            right += (scores.argmax(1) == classes[rows]).sum().item()
        print(f"epoch {epoch + 1}: {right / len(inputs):.1%} right", flush=True)


def export(model: nn.Module, names: list[str], file: Path) -> None:
    """The model gives each class's chance, and the classes' names, so the two cannot drift apart."""
    model = nn.Sequential(model, nn.Softmax(1)).to(memory_format=torch.contiguous_format).eval()
    torch.onnx.export(
        model,
        (torch.zeros(1, 2, SIDE, SIDE),),
        file,
        input_names=["glyphs"],
        output_names=["chances"],
        dynamic_axes={"glyphs": {0: "count"}, "chances": {0: "count"}},
        opset_version=17,
        dynamo=False,
    )
    saved, text = onnx.load(file), onnx.TensorProto.STRING
    value = onnx.helper.make_tensor("names", text, [len(names)], [name.encode() for name in names])
    saved.graph.node.append(onnx.helper.make_node("Constant", [], ["names"], value=value))
    saved.graph.output.append(onnx.helper.make_tensor_value_info("names", text, [len(names)]))
    onnx.save(saved, file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("icons", type=Path, help="the folder in which npm installed the icon sets")
    parser.add_argument("fonts", type=Path, help="a folder with .ttf files, for letters that are no icons")
    parser.add_argument("--examples", type=int, default=400_000)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--out", type=Path, default=WEIGHTS / "icons.onnx")
    options = parser.parse_args()
    if not (fonts := tuple(sorted(options.fonts.rglob("*.ttf")))):
        parser.error(f"{options.fonts} holds no .ttf file")
    torch.set_num_threads(1)
    for seed in (random.seed, np.random.seed, torch.manual_seed):
        seed(0)
    masks = icon_sets.masks(options.icons)
    print(f"{len(masks) - 1} names, {sum(map(len, masks.values()))} icons", flush=True)
    model = network(len(masks))
    train(model, *examples(masks, fonts, options.examples), options.epochs)
    export(model, list(masks), options.out)


if __name__ == "__main__":
    main()
