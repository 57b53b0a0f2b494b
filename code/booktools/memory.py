"""How much memory this process has needed."""

import re
import sys
from pathlib import Path


def peak_megabytes() -> float:
    if sys.platform == "linux":  # There `getrusage` starts from the peak of the parent process.
        status = Path("/proc/self/status").read_bytes()
        return int(re.findall(rb"VmHWM:\s*(\d+) kB", status)[0]) / 2**10
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 2**20
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
