"""What stands in for a saved run's own code, until the user gives that again."""

from typing import Any

from rlkit.basics.random import Random
from rlkit.compiler.marks import compiled
from rlkit.compiler.primitives import Array
from rlkit.config.text_files import shell_line
from rlkit.config.user_files import names_file
from rlkit.contracts.encoder import Encoder
from rlkit.contracts.exploration import Exploration
from rlkit.contracts.game import Game
from rlkit.contracts.learner import Learner, View
from rlkit.contracts.reward import Reward
from rlkit.errors import BadInput


class _NoGame(Game[Any]):
    move_count = 1


@compiled
class _AnyMove(Exploration[None]):
    def choose(self, memory: None, view: View, values: Array, progress: float, rng: Random) -> int:
        return rng.below(len(values))


STAND_INS = {"game": _NoGame, "encoder": Encoder, "reward": Reward, "learner": Learner, "exploration": _AnyMove}


def missing(names: dict[str, str], folder: object, packages: str) -> BadInput:
    """`names` are those of the absent plugins that are needed, by kind."""
    words = shell_line(f"{kind}={name if names_file(name) else 'FILE.py'}" for kind, name in names.items())
    own = " and ".join(f"the {kind} '{name}'" for kind, name in names.items())
    keywords = ", ".join(f"{kind}=…" for kind in names)
    if all(map(names_file, names.values())):
        return BadInput(
            f"This needs {own}, and opening {folder or 'a run'} runs no code by itself.\n"
            f"If you trust the code, add {words} to the command, with the path from here; or give that to rlkit.load."
        )
    return BadInput(
        f"This needs {own}, which is not installed.{packages}\n"
        f"If it is your own, save it in a file and add {words} to the command; in Python, rlkit.load(DIR, {keywords})."
    )
