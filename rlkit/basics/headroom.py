"""How much more memory this process may take."""

import math
from contextlib import suppress
from pathlib import Path

from rlkit.errors import RlkitError

MARGIN = 0.05  # the share of a limit that is left for saving, and for what grows between two looks
TRIFLE = 8e6  # bytes that are taken without asking
ALWAYS = 1e9  # bytes that a run may take however busy the machine is, since the system can swap


def _reached(limit_in_gb: float | None) -> str:
    is_own = limit_in_gb is not None and headroom(limit_in_gb) < headroom(None)
    return f"memory_limit={limit_in_gb:g} (GB)" if is_own else "all the memory that it can get here"


def require_room_to_solve(limit_in_gb: float | None, needed: float) -> None:
    if needed > TRIFLE and headroom(limit_in_gb) < needed:
        raise RlkitError(
            f"To list and solve this game, the process would pass {_reached(limit_in_gb)}.\n"
            "Nothing has been trained yet. Give it more memory; 1.5 GB are enough for this step in any game."
        )


class MemoryFull(RlkitError):
    """The run is saved before this is shown."""

    def __init__(self, limit_in_gb: float | None, states: int) -> None:
        super().__init__(
            f"The process has reached {_reached(limit_in_gb)}, at {states:,} states.\n"
            "Use a coarser encoder, or a net in place of the table (learner=qnet or value_net), or give it more memory."
        )


def _left_in_control_groups() -> float:
    """Containers and Slurm set their limits there. Cached files do not count, as the system drops them."""
    left, root = math.inf, Path("/sys/fs/cgroup")
    versions = {"": ("memory.max", "anon"), "memory": ("memory.limit_in_bytes", "total_rss")}
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            _, controller, group = line.split(":", 2)
            for path in (Path(group), *Path(group).parents) if controller in versions else ():
                folder, (limit, used) = root / controller / path.relative_to("/"), versions[controller]
                with suppress(OSError, ValueError, KeyError):  # "max" is no limit
                    counts = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                    left = min(left, int((folder / limit).read_text()) * (1 - 2 * MARGIN) - int(counts[used]))
    return left


def headroom(limit_in_gb: float | None) -> float:
    """The bytes that are left under `memory_limit`, and under every limit that the machine sets."""
    import psutil  # late, since a small run never asks

    machine, process = psutil.virtual_memory(), psutil.Process()
    used = process.memory_info()
    left = [max(machine.available - 2 * MARGIN * machine.total, ALWAYS - used.rss), _left_in_control_groups()]
    if limit_in_gb is not None:
        left.append(limit_in_gb * 1e9 * (1 - MARGIN) - used.rss)
    if hasattr(psutil, "RLIMIT_AS") and (addresses := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        left.append(addresses * (1 - MARGIN) - used.vms)
    return float(min(left))
