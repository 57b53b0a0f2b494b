"""With this folder on PYTHONPATH, Python behaves as on two awkward computers at once.

Its clocks tick 64 times a second, as some do on Windows. And PyTorch warns whenever it looks for a
GPU, as it does with an old NVIDIA driver, and then finds one unless GPUs are hidden from it.
"""

import os
import sys
import time
import warnings
from importlib.machinery import PathFinder

TICK = 15_625_000  # nanoseconds


def coarsen(name):
    fine = getattr(time, f"{name}_ns")
    setattr(time, f"{name}_ns", lambda: fine() // TICK * TICK)
    setattr(time, name, staticmethod(lambda: fine() // TICK * TICK / 1e9))


def is_available():
    message = "CUDA initialization: The NVIDIA driver on your system is too old"
    warnings.warn(message, stacklevel=2)
    return os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1")


class OldDriver:
    """Puts that function into `torch.cuda`, if and when it is imported."""

    def find_spec(self, name, path, target=None):
        if name != "torch.cuda":
            return None
        spec = PathFinder.find_spec(name, path)
        load = spec.loader.exec_module

        def exec_module(module):
            load(module)
            module.is_available = is_available

        spec.loader.exec_module = exec_module
        return spec


for clock in "time", "monotonic", "perf_counter", "process_time", "thread_time":
    coarsen(clock)
sys.meta_path.insert(0, OldDriver())
