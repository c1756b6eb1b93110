"""Machine code does what the source says now, and the cache can only cost time."""

import functools
import os
import random
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import rlkit
from rlkit.compiler import cache

BONUS = 1.0


def doubled(function):
    @functools.wraps(function)
    def wrapper(number):
        return 2 * function(number)

    return wrapper


@doubled
def decorated(number):
    return number + BONUS


@numba.njit
def jitted(number):
    return number + BONUS


def as_kernel(function):
    return rlkit.kernel(lambda out: out.fill(function(out[0])))


def result_of(kernel):
    kernel(out := np.array([3.0]))
    return out[0]


@pytest.mark.parametrize(("function", "results"), [(decorated, [8, 16]), (jitted, [4, 8])])
def test_decorators_count_and_constants_may_change(monkeypatch, function, results):
    kernel = as_kernel(function)
    first = result_of(kernel)
    monkeypatch.setattr(sys.modules[__name__], "BONUS", 5.0)
    assert [first, result_of(kernel)] == results


def flipped(data):
    return data[:-200] + bytes([data[-200] ^ 1]) + data[-199:]


SCRIPT = "import numpy, rlkit\nrlkit.kernel(lambda out: out.fill(out[0] + 1))(out := numpy.ones(1))\nprint(out[0])"


def test_a_cache_that_is_damaged_or_not_writable_costs_only_time(python, tmp_path):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert python(SCRIPT, env=env) == "2.0\n"
    (file,) = tmp_path.glob("cache/*.nbc")
    file.write_bytes(damaged := flipped(file.read_bytes()))
    assert python(SCRIPT, env=env) == "2.0\n" and file.read_bytes() != damaged
    assert python(SCRIPT, env=env | {"NUMBA_CACHE_DIR": str(file / "below a file")}) == "2.0\n"


def test_helpers_that_call_each_other_work_in_a_later_process_too(python, tmp_path):
    helpers = "def even(n):\n if n == 0: return 1\n return odd(n - 1)\n"
    helpers += "def odd(n):\n if n == 0: return 0\n return even(n - 1)\n"
    script = helpers + SCRIPT.replace("out[0] + 1", "odd(7) + even(4)")
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert [python(script, env=env) for _ in range(2)] == ["2.0\n"] * 2


def test_a_full_disk_leaves_no_draft_in_the_cache(monkeypatch, tmp_path):
    def full(path, data):
        path.touch()
        raise OSError(28, "No space left on device")

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(Path, "write_bytes", full)
    assert result_of(as_kernel(lambda number: number * 7)) == 21 and not list(tmp_path.iterdir())


@pytest.mark.parametrize("content", [b"", b"x" * 100])
def test_what_is_no_machine_code_is_not_loaded(monkeypatch, tmp_path, content):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    (tmp_path / "name.nbc").write_bytes(content)
    assert cache.load("name") is None


def test_chance_from_elsewhere_is_not_compiled():
    @rlkit.compiled
    class Noisy(rlkit.Reward):
        def reward(self, before, move, after, score):
            return score + random.random()

    with pytest.raises(rlkit.BadInput, match="rng"):
        rlkit.train(reward=Noisy, steps=100)


def test_a_number_that_overflows_only_when_compiled_is_noticed():
    @rlkit.compiled
    class Huge(rlkit.Reward):
        def reward(self, before, move, after, score):
            return 1.0 * ((int(move) + 2**62) * 4 > 2**62)

    with pytest.raises(rlkit.BadInput, match="Huge does not do what its source does"):
        rlkit.train(reward=Huge, steps=1e7)
