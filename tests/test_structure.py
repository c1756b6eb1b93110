import ast
import graphlib
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = [
    "compiler",
    "basics",
    "contracts",
    "play",
    "grading",
    "config",
    "storage",
    "training",
    "runs",
    "sweeps",
    "tournaments",
    "checks",
    "display",
    "cli",
    "api",
]


def graph(folder):
    """What each module imports of rlkit, also within functions."""
    found = {}
    for file in (ROOT / folder).rglob("*.py"):
        names = set()
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                inner = {f"{node.module}.{alias.name}" for alias in node.names}
                names |= {name for name in inner if (ROOT / f"{name.replace('.', '/')}.py").exists()} or {node.module}
        found[".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")] = names
    return found


def imports(folder):
    return {name for names in graph(folder).values() for name in names if name.startswith("rlkit")}


def test_no_import_goes_round_in_a_circle():
    modules = graph("rlkit")
    assert "rlkit.api" in list(graphlib.TopologicalSorter(modules).static_order())
    modules["rlkit.runs.run"].add("rlkit.display.verdict")
    with pytest.raises(graphlib.CycleError):
        graphlib.TopologicalSorter(modules).prepare()


def test_one_file_knows_hydras_internals():
    users = [module for module, names in graph("rlkit").items() if any("hydra._" in name for name in names)]
    assert users == ["rlkit.config.hydra_internals"]


def test_imports_run_one_way():
    for level, layer in enumerate(LAYERS):
        used = {name.split(".")[1] for name in imports(f"rlkit/{layer}")}
        assert used <= {"errors", "version", *LAYERS[: level + 1]}, layer


def test_the_core_imports_no_plugin_and_plugins_use_public_names_only():
    assert not [name for name in imports("rlkit") if name.startswith("rlkit_plugins")]
    assert not [name for name in imports("plugins") if name.startswith("rlkit.")]


def test_the_wheel_holds_every_file(tmp_path):
    folders = {"rlkit": "rlkit", "conf": "rlkit_conf", "plugins": "rlkit_plugins"}
    for folder in folders:
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    files = [file.relative_to(tmp_path).parts for file in tmp_path.rglob("*") if file.is_file()]
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    build = "import setuptools.build_meta as backend; backend.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, capture_output=True)
    packed = zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))).namelist()
    assert {"/".join([folders[first], *rest]) for first, *rest in files} == {
        name for name in packed if ".dist-info/" not in name
    }
