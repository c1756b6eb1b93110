"""What a run is: its plugins and the numbers that steer its learning."""

from typing import Any

from rlkit.compiler.fingerprint import is_foreign
from rlkit.config.defaults import defaults_of
from rlkit.config.values import fields_of, is_unset, typed
from rlkit.display.figures import counted
from rlkit.runs.run import Run

LONGEST = 24  # signs of a value
FINAL = "final_"  # the setting that another one fades to


def _short(value: Any) -> str:
    text = f"{value:g}" if isinstance(value, float) else typed(value)
    return text if len(text) <= LONGEST else "…"


def _settings(run: Run, kind: str) -> list[str]:
    """Those that have a label or are not the default, and all of a user's own plugin."""
    section, cls, texts = run.config[kind], run.setup.classes[kind], []
    if kind in run.setup.absent:
        return [f"{name}={_short(value)}" for name, value in section.items() if name != "name"]
    for name, field in fields_of(cls).items():
        value, usual, end = section[name], defaults_of(cls)[name], section.get(FINAL + name)
        if (name.startswith(FINAL) and name.removeprefix(FINAL) in section) or is_unset(usual):
            continue
        fading = "" if end in (None, value) else f" → {_short(end)}"
        if field.limits.label and value is not None:
            texts.append(f"{field.limits.label} = {_short(value)}{fading}")
        elif (value != usual or is_foreign(cls)) and not (isinstance(value, dict) and _short(value) == "…"):
            texts.append(f"{name}={_short(value)}{fading}")
    return texts


def _table_size(run: Run) -> list[str]:
    low, high = (pick(each["states"] for each in run.runs) for pick in (min, max))
    if not (high and run.setup.classes["learner"].uses_rows):
        return []
    return [f"a table of {f'{low:,} to ' * (low < high)}{counted(high, 'row')}"]


def recipe(run: Run) -> list[str]:
    """A few lines, each about one or two plugins."""

    def part(kind: str, *more: str) -> str:
        details = ", ".join([*_settings(run, kind), *more])
        return f"{kind}={run.config[kind]['name']}{f' ({details})' * bool(details)}"

    lines, learner = [part("game")] * bool(_settings(run, "game")), run.setup.classes["learner"]
    if exam := run.config.get("grade_on"):
        own = " ".join(f"{name}={_short(run.config['game'].get(name))}" for name in exam)
        lines.append(f"trained on {own}, and graded on {' '.join(f'{name}={_short(exam[name])}' for name in exam)}")
    if not learner.trains:
        return lines + [part("learner")] * bool(_settings(run, "learner"))
    opponent = [f"opponent={run.result.get('opponent', 'self')}"] * (run.players == 2)
    return [
        *lines,
        "  ".join([part("encoder", *_table_size(run)), part("reward"), *opponent]),
        part("learner", *[f"discount γ = {run.config['gamma']:g}"] * (learner.bootstraps or learner.has_policy)),
        part("exploration"),
    ]
