"""Writes what PyTorch computes, for tests/engine to compare the engine with.

Run it with a Python that has torch: python scripts/pytorch-fixture.py

tests/fixtures/pytorch.json: ten updates of each of two tied denoising autoencoders, then ten of fine-tuning,
by autograd in float64. tests/fixtures/format-1.json: what the saved model beside it answers.
"""

import json
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

FIXTURES = Path(__file__).resolve().parent.parent / "tests" / "fixtures"
UPDATES, BATCH, CLASSES = 10, 4, 3
WIDTHS = [9, 7, 5]
ACTIVATIONS = {"sigmoid": torch.sigmoid, "tanh": torch.tanh, "relu": torch.relu}


def listed(tensor: Tensor) -> list[list[float]]:
    return [[round(value, 7) for value in row] for row in torch.atleast_2d(tensor).tolist()]


def parameter(*shape: int) -> Tensor:
    return (torch.rand(shape) - 0.5).round(decimals=3).requires_grad_()


def train(
    settings: dict, weights: list[Tensor], biases: list[Tensor], loss_of: Callable[[slice], Tensor]
) -> dict:
    record = {"start": [listed(tensor) for tensor in weights + biases], "losses": []}
    groups = [{"params": weights, "weight_decay": settings["weight_decay"]}, {"params": biases}]
    method = torch.optim.Adam if settings["optimizer"] == "adam" else torch.optim.SGD
    optimizer = method(groups, lr=settings["rate"])
    for update in range(UPDATES):
        optimizer.zero_grad()
        loss = loss_of(slice(update * BATCH, (update + 1) * BATCH))
        loss.backward()
        optimizer.step()
        record["losses"].append(round(loss.item(), 7))
    return record | {"end": [listed(tensor) for tensor in weights + biases]}


def pretrain(
    settings: dict, activation: str, x: Tensor, units: int, is_bounded: bool
) -> tuple[dict, Tensor, Tensor]:
    w, b, c = parameter(x.shape[1], units), parameter(units), parameter(x.shape[1])
    mask = (torch.rand(x.shape) > 0.3).int()

    def loss_of(rows: slice) -> Tensor:
        z = ACTIVATIONS[activation]((x * mask)[rows] @ w + b) @ w.T + c
        if is_bounded:
            return functional.binary_cross_entropy_with_logits(z, x[rows], reduction="sum") / BATCH
        return 0.5 * functional.mse_loss(z, x[rows], reduction="sum") / BATCH

    return train(settings, [w], [b, c], loss_of) | {"mask": mask.tolist(), "bounded": is_bounded}, w, b


def stack(settings: dict, activation: str, smoothing: float) -> dict:
    pixels, labels = torch.randint(256, (UPDATES * BATCH, WIDTHS[0])), torch.randint(CLASSES, (UPDATES * BATCH,))
    weights, biases, layers = [], [], []

    def encode(x: Tensor) -> Tensor:
        for w, b in zip(weights, biases):
            x = ACTIVATIONS[activation](x @ w + b)
        return x

    for units in WIDTHS[1:]:
        is_bounded = not layers or activation == "sigmoid"
        record, w, b = pretrain(settings, activation, encode(pixels / 255).detach(), units, is_bounded)
        layers, weights, biases = layers + [record], weights + [w], biases + [b]
    head_weight, head_bias = parameter(WIDTHS[-1], CLASSES), parameter(CLASSES)

    def loss_of(rows: slice) -> Tensor:
        logits = encode(pixels[rows] / 255) @ head_weight + head_bias
        return functional.cross_entropy(logits, labels[rows], label_smoothing=smoothing)

    return {
        "settings": settings | {"epochs": 1, "batch": BATCH, "smoothing": smoothing},
        "activation": activation,
        "pixels": pixels.flatten().tolist(),
        "labels": labels.tolist(),
        "pretrain": layers,
        "finetune": train(settings, weights + [head_weight], biases + [head_bias], loss_of),
    }


def answers_of_saved_model() -> dict:
    """Reads the file as an outside program would, from its documented names alone."""
    file = bytearray((FIXTURES / "format-1.safetensors").read_bytes())
    body = 8 + int.from_bytes(file[:8], "little")
    header = json.loads(file[8:body])
    layers = json.loads(header["__metadata__"]["recipe"])["layers"]

    def tensor(name: str) -> Tensor:
        start, end = header[name]["data_offsets"]
        values = torch.frombuffer(file[body + start : body + end], dtype=torch.float32)
        return values.reshape(header[name]["shape"]).double()

    x = inputs = torch.rand(3, header["layers.0.weight"]["shape"][1]).round(decimals=2)
    for index, layer in enumerate(layers):
        z = functional.linear(x, tensor(f"layers.{index}.weight"), tensor(f"layers.{index}.bias"))
        x = ACTIVATIONS[layer["activation"]](z)
    logits = functional.linear(x, tensor("head.weight"), tensor("head.bias"))
    return {"inputs": listed(inputs), "probabilities": listed(logits.softmax(dim=1))}


def write(name: str, contents: dict | list) -> None:
    (FIXTURES / name).write_text(json.dumps(contents, separators=(",", ":")) + "\n")


torch.set_default_dtype(torch.float64)
torch.manual_seed(1)
write(
    "pytorch.json",
    [
        stack({"optimizer": "sgd", "rate": 0.3, "weight_decay": 0}, "sigmoid", smoothing=0),
        stack({"optimizer": "adam", "rate": 0.02, "weight_decay": 0.01}, "relu", smoothing=0.1),
    ],
)
write("format-1.json", answers_of_saved_model())
