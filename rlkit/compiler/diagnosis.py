"""Numba's pages of errors, cut down to a place in a plugin, a reason and the way out."""

import inspect
import math
import re
import sys
from pathlib import Path

from rlkit.compiler import fingerprint
from rlkit.compiler.block import Layout

CORE = Path(__file__).parent.parent
NOISE = r"Failed in|During|File|Of which|Overload|With arg|Rejected|No match|There are|raised from|Pass name|[-<^]"
ADVICE = {
    "Unknown attribute": "Compiled code sees numbers, arrays, tuples, Tables and Memory objects, but no text or dicts",
    "draws chance": "Use the `rng` that is passed in, as in rng.random() or rng.below(6)",
    "the state's": "Give each part of a state one type from `start` on, so write 0.0 where a float may follow",
    "unify": "Each value must keep one type, so write 0.0 where a float may follow",
    "": "Keep to numbers, tuples and NumPy arrays there",
}


def _last_edited(layout: Layout) -> str:
    """Numba may trip in the loop, over what a plugin handed it. The likeliest one is the one being written."""

    def edited(cls: type) -> float:
        file = getattr(sys.modules.get(cls.__module__), "__file__", None)
        return Path(file).stat().st_mtime if file and cls.__module__ != "__main__" else math.inf

    plugins = [cls for cls in fingerprint.classes_in(layout) if "__compiled__" in vars(cls)]
    if not plugins:
        return "a kernel"
    cls = max(plugins, key=edited)
    try:
        return f"{inspect.getfile(cls)}, line {inspect.getsourcelines(cls)[1]}"
    except (OSError, TypeError):  # it was made in a notebook, or from a function
        return cls.__name__


def explain(error: Exception, layout: Layout) -> str:
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    places = re.findall(r'File "(.+?)", line (\d+)', text) + re.findall(r" at (\S.*?) \((\d+)\)", text)
    outside = [f"{file}, line {line}" for file, line in places if CORE not in Path(file).resolve().parents]
    lines = [line.strip() for line in text.split('File "')[0].splitlines()]
    reasons = [line.removeprefix(">>> ") for line in lines if line and not re.match(NOISE, line)]
    reason = re.sub(r"#[0-9a-f]{24}", "", " ".join(reasons[-2:]))[:240]
    advice = next(advice for sign, advice in ADVICE.items() if sign in reason)
    for cls in fingerprint.classes_in(layout) if "Unknown attribute" in reason else ():
        if hasattr(cls, "_fields") and f"of type {cls.__name__}(" in reason:
            advice = f"{cls.__name__} has the fields {', '.join(cls._fields)}. Use one of those"
    otherwise = "" if "draws chance" in reason else "; or remove @compiled to run it as plain Python"
    return f"Numba cannot compile {outside[0] if outside else _last_edited(layout)}:\n{reason}\n{advice}{otherwise}."
