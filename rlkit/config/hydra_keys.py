"""Refuses those of Hydra's own settings that would have no effect."""

import re
from collections.abc import Iterator
from typing import Any

from omegaconf import DictConfig, OmegaConf

from rlkit.config.compose import standard_composer
from rlkit.config.overrides import Word
from rlkit.errors import BadInput

ALWAYS = r"hydra[./](callbacks|mode|job\.name|job\.config\.override_dirname)\b"
USED = {False: r"hydra\.run\.dir", True: r"hydra[./](sweep\.(sub)?dir|launcher|sweeper(?!\.max_batch_size))\b"}
HYDRAS_OWN = r"hydra\.(runtime|overrides|job\.override_dirname|sweeper)\b"


def _changed(key: str, own: Any, usual: Any) -> Iterator[str]:
    if isinstance(own, dict) and isinstance(usual, dict):
        for name in own:
            yield from _changed(f"{key}.{name}", own[name], usual.get(name))
    elif own != usual:
        yield key


def require_effect(master: DictConfig, typed: list[Word], is_sweep: bool) -> None:
    """A file may hold the settings of both a run and a sweep. What is typed must apply to this command."""
    own, usual = (OmegaConf.to_container(each.hydra) for each in (master, standard_composer().composed([])[0]))
    changed = [key for key in _changed("hydra", own, usual) if not re.match(HYDRAS_OWN, key)]
    idle = [key for key in changed if not re.match("|".join([ALWAYS, *USED.values()]), key)]
    for key in (word.text.lstrip("+~").partition("=")[0] for word in typed):
        if re.match(USED[not is_sweep], key):
            raise BadInput(
                f"{key} is for {'single runs. A sweep has hydra.sweep.dir' if is_sweep else 'sweeps: add -m'}."
            )
        idle += [key] * bool(re.match(HYDRAS_OWN, key) and not re.match(USED[True], key))
    if idle:
        raise BadInput(
            f"{idle[0]} has no effect in rlkit, so leave it out. These have: hydra.run.dir, hydra.sweep.dir, "
            "hydra.sweep.subdir, hydra.job.name, hydra.mode, and the launcher, the sweeper and the callbacks."
        )
