"""rlkit from Python."""

import os
from typing import Any

from rlkit.config.compose import Composer
from rlkit.config.dotted import flat, nested
from rlkit.config.overrides import pairs_of
from rlkit.config.registry import KINDS
from rlkit.config.request import Request
from rlkit.config.setup import afresh
from rlkit.config.text_files import user_path
from rlkit.display.extra import has_report_extra
from rlkit.errors import BadInput, did_you_mean
from rlkit.runs import run, trainer

__all__ = ["Run", "check", "load", "make", "train"]
Folder = str | os.PathLike[str]


class Run(run.Run):
    def _repr_html_(self) -> str | None:
        """The verdict and the learning curve, for notebooks. None makes them fall back on plain text."""
        if not has_report_extra():
            return None
        from rlkit.display.report.run_report import run_card

        return run_card(self)


def _pairs(overrides: tuple[str, ...], settings: dict[str, Any]) -> list[tuple[str, Any]]:
    return [*pairs_of(overrides), *settings.items()]


def _request(overrides: tuple[str, ...], settings: dict[str, Any], config_dir: Folder | None = None) -> Request:
    pairs = _pairs(overrides, settings)
    for key in (key for key, _ in pairs if key.startswith("hydra")):
        raise BadInput(f"{key} is for the command line. In Python, name the folder with out=.")
    request = Request.of(pairs, Composer(user_path(config_dir)) if config_dir else None)
    given = {key.removesuffix(".name") for key in flat(nested(pairs))}
    request.words = [
        word for word in request.words if any(word is own for own in request.typed) or word.key not in given
    ]
    if swept := [word.key for word in request.words if word.is_sweep]:
        raise BadInput(
            f"This experiment is a sweep over {' and '.join(swept)}, and `train` makes one run.\n"
            f"Give one value for each, or run all its jobs with: rlkit -m experiment={dict(pairs).get('experiment')}"
        )
    return request


@afresh()
def train(*overrides: str, config_dir: Folder | None = None, **settings: Any) -> Run:
    """Train and grade. Files are written only with `out`.

    Give settings as on the command line ("game.heaps=[1,3,5]"), or as keywords. A plugin may be a name,
    a class, an object, or a dict of its `name` and settings.
    """
    request = _request(overrides, settings, config_dir)
    setup = request.setup()
    out = request.folder(setup, request.pairs) if setup.launch.out else None
    trained = trainer.train_run(setup, user_path(out) if out else None)
    return Run(trained.setup, trained.result, trained.folder, **trained.kept)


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
    plugins = (setup := _request(overrides, settings).setup()).for_seed(setup.settings.seed).plugins()
    return plugins.learner.encoder if kind == "encoder" else getattr(plugins, kind)


@afresh()
def check(plugin: Any, *overrides: str) -> None:
    """Test a plugin, given by name or as a class, against its contract. Raises AssertionError with the fixes."""
    from rlkit.checks.run import findings

    if failures := [str(finding) for finding in findings(plugin, _pairs(overrides, {})) if finding.failed]:
        raise AssertionError("\n".join(failures))
