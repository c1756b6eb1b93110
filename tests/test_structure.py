import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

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
    "checks",
    "display",
    "cli",
]


def imports(folder):
    """Those at the top of each file."""
    return {
        name
        for file in (ROOT / folder).rglob("*.py")
        for name in re.findall(r"^(?:from|import) (rlkit[\w.]*)", file.read_text("utf-8"), re.MULTILINE)
    }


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
