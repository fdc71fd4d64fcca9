"""Writes what PyTorch computes, for tests/engine to compare the engine with.

Run it with a Python that has torch: python scripts/pytorch-fixture.py

tests/fixtures/pytorch.json: ten updates of each of two tied denoising autoencoders, then ten of fine-tuning,
by autograd in float64. tests/fixtures/format-1.json: what the saved model beside it answers.
tests/fixtures/pytorch-objectives.json: ten updates of a variational autoencoder, of a diffusion model, and of an
autoencoder under the L1 and contractive penalties.
"""

import json
import math
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor
from torch.distributions import Normal, kl_divergence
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


class Draws:
    """The engine's noise for the example at one position of fine-tuning's first epoch, under seed 1."""

    MASK = 2**64 - 1

    def __init__(self, position: int):
        key, objective = 1 << 32, 7
        for part in (objective, 0, 0, position):
            key = self.split_mix(key ^ part, 1)
        self.state = [self.split_mix(key, count) for count in (1, 2, 3, 4)]

    def split_mix(self, seed: int, count: int) -> int:
        z = (seed + count * 0x9E3779B97F4A7C15) & self.MASK
        z = ((z ^ z >> 30) * 0xBF58476D1CE4E5B9) & self.MASK
        z = ((z ^ z >> 27) * 0x94D049BB133111EB) & self.MASK
        return z ^ z >> 31

    def word(self) -> int:
        """xoshiro256++"""
        turn = lambda x, bits: (x << bits | x >> 64 - bits) & self.MASK
        a, b, c, d = self.state
        self.state = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ (b << 17 & self.MASK), turn(d ^ b, 45)]
        return (turn((a + d) & self.MASK, 23) + a) & self.MASK

    def uniform(self) -> float:
        return (self.word() >> 40) / 2**24

    def normals(self, count: int) -> Tensor:
        values = []
        while len(values) < count:
            u, v = (torch.tensor([word >> 16 * i & 0xFFFF for i in range(4)]) for word in (self.word(), self.word()))
            radius, angle = (-2 * ((u + 0.5) / 2**16).log()).sqrt(), 2 * math.pi * (v + 0.5) / 2**16
            values += [*(radius * angle.sin()), *(radius * angle.cos())]
        return torch.stack(values[:count])


def objectives() -> list[dict]:
    settings = {"optimizer": "adam", "rate": 0.02, "weight_decay": 0.01, "epochs": 1, "batch": BATCH}
    pixels, labels = torch.randint(256, (UPDATES * BATCH, 9)), torch.arange(UPDATES * BATCH) % CLASSES
    images, layers = pixels / 255, {}

    def case(recipe: dict, shapes: dict[str, tuple[int, int]], loss_of: Callable[[slice], Tensor]) -> dict:
        layers.clear()
        layers.update({name: (parameter(*shape), parameter(shape[1])) for name, shape in shapes.items()})
        weights, biases = (list(tensors) for tensors in zip(*layers.values()))
        return train(settings, weights, biases, lambda rows: loss_of(rows) / BATCH) | {
            "recipe": recipe | {"data": {"shuffle": False}},
            "names": [name + role for role in ("weight", "bias") for name in shapes],
            "pixels": pixels.flatten().tolist(),
            "labels": labels.tolist(),
        }

    def linear(name: str, x: Tensor) -> Tensor:
        return x @ layers[name][0] + layers[name][1]

    def rebuilding(h: Tensor, rows: slice) -> Tensor:
        z = linear("layers.0.decoder_", h)
        return functional.binary_cross_entropy_with_logits(z, images[rows], reduction="sum")

    def variational(rows: slice) -> Tensor:
        a = linear("layers.0.", images[rows]).relu()
        code = Normal(linear("layers.1.", a), (linear("log_variance.", a) / 2).exp())
        h = code.mean + code.stddev * torch.stack([Draws(n).normals(5) for n in range(rows.start, rows.stop)])
        return rebuilding(linear("layers.1.decoder_", h).relu(), rows) + 2 * kl_divergence(code, Normal(0, 1)).sum()

    def diffusion(rows: slice) -> Tensor:
        draws = [Draws(n) for n in range(rows.start, rows.stop)]
        noise = torch.stack([4 * (0.25 / 4) ** own.uniform() * own.normals(9) for own in draws])
        d = images[rows] + noise - images.mean(0)
        u, y = d / (0.1 + d.square().mean(1, keepdim=True)).sqrt(), functional.one_hot(labels[rows], CLASSES)
        h = (linear("layers.0.", u) + linear("label.", 3.0 * y)).relu()
        return rebuilding(linear("layers.1.decoder_", linear("layers.1.", h)).relu(), rows)

    def penalised(rows: slice) -> Tensor:
        encode = lambda x: linear("layers.0.", x).tanh()
        slopes = torch.stack([torch.autograd.functional.jacobian(encode, x, create_graph=True) for x in images[rows]])
        h = encode(images[rows])
        return rebuilding(h, rows) + 0.2 * h.abs().sum() + 0.3 * slopes.square().sum()

    deep = [{"units": 7, "activation": "relu"}, {"units": 5, "activation": "linear"}]
    shallow = [{"units": 7, "activation": "tanh", "tied": False, "l1": 0.2, "contractive": 0.3}]
    outer = {"layers.0.": (9, 7), "layers.0.decoder_": (7, 9)}
    unrolled = outer | {"layers.1.": (7, 5), "layers.1.decoder_": (5, 7)}
    noise = {"low": 0.25, "high": 4, "label": True}
    return [
        case(
            {"layers": deep, "finetune": settings | {"variational": {"beta": 2}}},
            unrolled | {"log_variance.": (7, 5)},
            variational,
        ),
        case({"layers": deep, "finetune": settings | {"diffusion": noise}}, unrolled | {"label.": (3, 7)}, diffusion),
        case({"layers": shallow, "pretrain": settings}, outer, penalised),
    ]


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
write("pytorch-objectives.json", objectives())
