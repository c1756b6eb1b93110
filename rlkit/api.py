"""rlkit from Python."""

import os
from typing import Any

from rlkit.config.compose import composer_for, experiment_words
from rlkit.config.dotted import nested
from rlkit.config.overrides import read_word, single_value
from rlkit.config.registry import KINDS
from rlkit.config.resolver import resolve
from rlkit.config.setup import Setup, afresh
from rlkit.config.text_files import user_path
from rlkit.errors import BadInput, did_you_mean
from rlkit.runs import trainer
from rlkit.runs.run import Run

__all__ = ["Run", "check", "load", "make", "train"]
Folder = str | os.PathLike[str]


def _pairs(overrides: tuple[str, ...], settings: dict[str, Any]) -> list[tuple[str, Any]]:
    return [*((word.key, single_value(word)) for word in map(read_word, overrides)), *settings.items()]


def _keys(pairs: list[tuple[str, Any]]) -> set[str]:
    inner = {f"{key}.{name}" for key, value in pairs if isinstance(value, dict) for name in value}
    return {key for key, value in pairs if not isinstance(value, dict) or "name" in value} | inner


def _setup(overrides: tuple[str, ...], settings: dict[str, Any], config_dir: Folder | None = None) -> Setup:
    composer = composer_for(user_path(config_dir) if config_dir else None)
    pairs = _pairs(overrides, settings)
    words = experiment_words(composer.composed(pairs)[0])
    words = [word for word in words if word.key not in _keys(pairs)]
    if swept := [word.key for word in words if word.is_sweep]:
        raise BadInput(
            f"This experiment is a sweep over {' and '.join(swept)}, and `train` makes one run.\n"
            f"Give one value for each, or run all its jobs with: rlkit -m experiment={dict(pairs).get('experiment')}"
        )
    return resolve(composer.said([*((word.key, single_value(word)) for word in words), *pairs]))


@afresh()
def train(*overrides: str, config_dir: Folder | None = None, **settings: Any) -> Run:
    """Train and grade. Files are written only with `out`.

    Give settings as on the command line ("game.heaps=[1,3,5]"), or as keywords. A plugin may be a name,
    a class, an object, or a dict of its `name` and settings.
    """
    setup = _setup(overrides, settings, config_dir)
    return trainer.train_run(setup, user_path(setup.launch.out) if setup.launch.out else None)


@afresh()
def load(folder: Folder, *overrides: str, **plugins: Any) -> Run:
    """Open a saved run, or with `seed=N` one of its other seeds.

    If it used a plugin that is not installed, pass the class, as in `game=MyGame`.
    """
    return Run.open(user_path(folder), nested(_pairs(overrides, plugins)))


@afresh()
def make(kind: str, *overrides: str, **settings: Any) -> Any:
    """The plugin of that kind which `train` would use with these settings."""
    if kind not in KINDS:
        raise BadInput(f"There is no kind of plugin named '{kind}'. {did_you_mean(kind, KINDS)}")
    plugins = _setup(overrides, settings).plugins()
    return plugins.learner.encoder if kind == "encoder" else getattr(plugins, kind)


@afresh()
def check(plugin: Any, *overrides: str) -> None:
    """Test a plugin, given by name or as a class, against its contract. Raises AssertionError with the fixes."""
    from rlkit.checks.run import findings

    if failures := [str(finding) for finding in findings(plugin, _pairs(overrides, {})) if finding.failed]:
        raise AssertionError("\n".join(failures))
