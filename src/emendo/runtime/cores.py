"""How many threads to compute with."""

import os
from pathlib import Path

# A sentence is too little work to share among more.
MOST = 8
CGROUP_LIMIT = Path("/sys/fs/cgroup/cpu.max")


def usable_cores() -> int:
    """The cores that this process may use. In a container, more threads than its quota all stall together."""
    cores = os.process_cpu_count() or 1
    if CGROUP_LIMIT.exists():
        quota, period = CGROUP_LIMIT.read_text().split()
        cores = cores if quota == "max" else min(cores, int(quota) // int(period))
    return max(1, min(cores, MOST))
