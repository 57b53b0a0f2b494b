"""Choose a device that works, and carry arrays to it and back."""

import warnings

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from .._core import Array
from .draws import bernoulli_source

Device = str | torch.device | None


def as_device(device: Device) -> torch.device:
    """The named device, checked. None picks a CUDA GPU if one works, and else the CPU."""
    if device is None:
        return torch.device("cpu" if _fault("cuda") else "cuda")
    if fault := _fault(device):
        raise ValueError(f'device {device!r} is not available here; use device="cpu": {fault}')
    return torch.device(device)


def _fault(device: str | torch.device) -> str:
    """Why the trainers cannot use this device, or "" if they can.

    A card that this PyTorch was not built for counts as available and holds tensors. It fails
    only when it computes, so try that. What PyTorch warns of meanwhile becomes part of the reason.
    """
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        try:
            chosen = torch.device(device)
            if chosen.type == "cuda" and not torch.cuda.is_available():
                raise RuntimeError("PyTorch finds no CUDA GPU")
            if chosen.type != "cpu":
                p = torch.ones(2, 2, device=chosen)
                draw = bernoulli_source(np.random.default_rng(0), chosen)
                draw((p @ p).sigmoid()).sum().item()
        except Exception as error:  # each backend has errors of its own
            return " ".join([repr(error), *(str(warning.message) for warning in heard)])
    return ""


def as_tensor(array: ArrayLike, device: torch.device | str = "cpu") -> Tensor:
    """A float32 copy on `device`."""
    return torch.from_numpy(np.array(array, dtype=np.float32, order="C")).to(device)


def as_array(tensor: Tensor) -> Array:
    """A NumPy copy."""
    return np.array(tensor.cpu().numpy())
