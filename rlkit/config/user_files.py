"""Plugins in a file of the user's: `mine.py`, or `mine.py:NAME`."""

import builtins
import difflib
import functools
import hashlib
import inspect
import re
import sys
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from rlkit.compiler.fingerprint import is_foreign
from rlkit.config.helper_files import forget_helpers, import_beside
from rlkit.config.slips import FILE_MODULE, slip_in
from rlkit.config.text_files import read_text, user_path
from rlkit.errors import BadInput, did_you_mean

SPELLING = re.compile(r"(.+\.py)(?::(\w+))?", re.IGNORECASE)
FUNCTIONS = {"reward": "reward", "encoder": "key", "game": "make"}  # the usual name of a plain function

loaded: dict[Path, ModuleType] = {}  # in this command or call


def forget() -> None:
    loaded.clear()
    forget_helpers()


def names_file(value: Any) -> bool:
    return isinstance(value, str) and SPELLING.fullmatch(value) is not None


def _module(text: str) -> ModuleType:
    """It runs as a script does, except for its `__name__`. No bytecode is kept, so no edit is missed."""
    if not (file := user_path(text).resolve()).is_file():
        names = [each.name for each in file.parent.glob("*.py*")]  # Windows may have added a hidden .txt
        hint = "".join(f" Did you mean {name}?" for name in difflib.get_close_matches(file.name, names, 1))
        raise BadInput(f"There is no file {file}.{hint}")
    if file not in loaded:
        source, name = read_text(file), FILE_MODULE + hashlib.sha256(bytes(file)).hexdigest()[:12]
        sys.modules[name] = module = ModuleType(name)
        module.__file__ = str(file)
        importing = functools.partial(import_beside, file.parent)
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": importing}
        sys.path += [] if str(file.parent) in sys.path else [str(file.parent)]  # for a helper's own late imports
        try:
            exec(compile(source, file, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            raise BadInput(slip_in(error) or f"{text}: {error}") from None
        loaded[file] = module
    return loaded[file]


def candidates(kind: str, text: str) -> dict[str, Any]:
    """What a file may mean by a plugin of this kind, if it is not told the name."""
    module, usual = _module(text), FUNCTIONS.get(kind)
    own = {name: each for name, each in vars(module).items() if getattr(each, "__module__", None) == module.__name__}
    classes = {name: each for name, each in own.items() if isinstance(each, type) and name[0] != "_"}
    plugins = {name: cls for name, cls in classes.items() if getattr(cls, "kind", None) == kind}
    plugins = {
        name: cls for name, cls in plugins.items() if not any(cls in each.__mro__[1:] for each in plugins.values())
    }
    function = vars(module).get(usual or "")
    home = getattr(sys.modules.get(getattr(function, "__module__", "")), "__file__", None) or ""
    if usual and callable(function) and is_foreign(function) and (usual in own or "site-packages" not in home):
        plugins[usual] = function
    if plugins:
        return plugins
    worlds = {name: cls for name, cls in classes.items() if kind == "game" and hasattr(cls, "reset")}
    functions = {name: each for name, each in own.items() if isinstance(each, FunctionType) and name[0] != "_"}
    return worlds or {name: each for name, each in functions.items() if usual and name not in FUNCTIONS.values()}


def require_signatures(cls: type) -> None:
    """A method with other parameters than its contract's would fail in rlkit's frames, not in its own."""
    contract = next(base for base in cls.__mro__ if base.__module__.startswith("rlkit.contracts."))
    for name, usual in inspect.getmembers_static(contract, inspect.isfunction):
        if name[0] != "_" and inspect.isfunction(own := inspect.getattr_static(cls, name)) and is_foreign(own):
            try:
                inspect.signature(own).bind(*(wanted := inspect.signature(usual).parameters))
            except TypeError:
                place = f"{own.__code__.co_filename}, line {own.__code__.co_firstlineno}"
                raise BadInput(f"{place}: {cls.__name__}.{name} must take ({', '.join(wanted)}).") from None


def definition_in(kind: str, spelled: str) -> Any:
    """The class, function or object that is meant."""
    found = SPELLING.fullmatch(spelled)
    assert found
    text, name = found.groups()
    if name:
        if (definition := vars(_module(text)).get(name)) is None or isinstance(definition, str):
            known = [name for name, each in vars(_module(text)).items() if callable(each)]
            raise BadInput(f"{text} has no class or function '{name}'. {did_you_mean(name, known)}")
        return definition
    if len(choices := candidates(kind, text)) > 1:
        raise BadInput(f"{text} has more than one {kind}. Choose: {' or '.join(f'{kind}={text}:{n}' for n in choices)}")
    if not choices:
        function = f"a function `{FUNCTIONS[kind]}`, or " if kind in ("reward", "encoder") else ""
        raise BadInput(f"{text} has no {kind}. Write {function}a subclass of rlkit.{kind.title()}.")
    return next(iter(choices.values()))
