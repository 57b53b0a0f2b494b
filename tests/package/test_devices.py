"""The choice of a device, with simulated cards and drivers, and what Apple's GPUs lack."""

import warnings

import numpy as np
import pytest
import torch
from torch.overrides import TorchFunctionMode

from boltzmann import deep, fast
from boltzmann.datasets import bars_and_stripes
from boltzmann.fast import tensors

pytestmark = pytest.mark.filterwarnings("error")
BARS = bars_and_stripes(3)


class Card(TorchFunctionMode):
    """A CUDA card that is really the CPU. An `old` one holds tensors but runs no kernel."""

    def __init__(self, old):
        super().__init__()
        self.old = old

    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        if str(kwargs.get("device")).startswith("cuda"):
            kwargs["device"] = "cpu"
            if self.old:
                warnings.warn("sm_61 is not compatible with this PyTorch", stacklevel=1)
        if self.old and func.__name__ in ("matmul", "__matmul__"):
            raise RuntimeError("CUDA error: no kernel image is available for execution")
        return func(*args, **kwargs)


@pytest.fixture
def driver(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "Generator", lambda _, real=torch.Generator: real())


def test_a_card_that_works_is_the_default(driver):
    with Card(old=False):
        assert tensors.as_device(None).type == "cuda"


def test_a_card_too_old_for_this_pytorch_is_passed_over_or_refused(driver):
    with Card(old=True):
        assert tensors.as_device(None).type == "cpu"
        with pytest.raises(ValueError, match=r'use device="cpu".*no kernel image.*sm_61'):
            tensors.as_device("cuda")


def test_an_old_driver_leaks_no_warning(monkeypatch):
    def is_available():
        warnings.warn("The NVIDIA driver on your system is too old", stacklevel=1)
        return False

    monkeypatch.setattr(torch.cuda, "is_available", is_available)
    found, expected = (fast.fit(BARS, 2, epochs=2, progress=False, device=d) for d in (None, "cpu"))
    assert np.array_equal(found.W, expected.W)
    with pytest.raises(ValueError, match="driver on your system is too old"):
        fast.fit(BARS, 2, device="cuda")


@pytest.mark.parametrize("device", ["meta", "abacus", "cuda:99"])
def test_a_device_that_cannot_compute_is_refused(device):
    with pytest.raises(ValueError, match="not available here"):
        tensors.as_device(device)


def test_no_float64_goes_to_the_device():
    class Float32Only(TorchFunctionMode):
        def __torch_function__(self, func, types, args=(), kwargs=None):
            result = func(*args, **kwargs or {})
            assert getattr(result, "dtype", None) != torch.float64, func
            return result

    grey, settings = 0.1 + 0.8 * BARS, {"epochs": 2, "progress": False, "device": "cpu"}
    with Float32Only():
        net = deep.greedy(grey, [4, 4], np.arange(14) % 2, lower={"momentum": 0.5}, **settings)
        deep.up_down(net, grey, np.arange(14) % 2, persistent=0.9, **settings)
