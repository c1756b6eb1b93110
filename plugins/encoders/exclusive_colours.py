from typing import Any

from rlkit import compiled
from rlkit_plugins.encoders.eyes import Eyes


@compiled
class ExclusiveColours(Eyes):
    """Eyes that tell brown (both colours at once) from green and from red."""

    name = "exclusive_colours"

    def contrasts(self, state: Any) -> tuple[float, ...]:
        green_left, green_right, red_left, red_right = self.inputs(state)
        brown = min(green_left, red_left) - min(green_right, red_right)
        return green_left - green_right - brown, red_left - red_right - brown, brown
