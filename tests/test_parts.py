import collections
import itertools
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rlkit
from rlkit.basics.random import digest
from rlkit.compiler.choice import compiling
from rlkit.contracts.observation import Bounds
from rlkit.storage.files import read_tree, write_tree
from rlkit.storage.tree import flatten, restore

WORDS = st.integers(-(2**63) + 1, 2**63 - 1)


def test_random_is_splitmix64():
    rng = rlkit.Random(0)
    rng.state = 0
    assert [rng.bits(63), rng.bits(63)] == [0xE220A8397B1DCDAF >> 1, 0x6E789E6AA1B965F4 >> 1]


@rlkit.kernel
def draw(rng, out):
    for place in range(len(out)):
        out[place] = rng.random() + rng.below(7) + rng.normal()


@given(st.integers(0, 10**15))
def test_compiled_and_plain_draw_the_same_numbers(seed):
    fast, plain = np.zeros(20), np.zeros(20)
    draw(rlkit.Random(seed), fast)
    with compiling(False):
        draw(rlkit.Random(seed), plain)
    assert fast.tolist() == plain.tolist()


class Mixed(NamedTuple):
    count: int
    share: float
    flag: bool
    cells: np.ndarray


@rlkit.kernel
def digest_from_the_shelf(shelf, state):
    rlkit.put(shelf, 0, state)
    return digest(rlkit.take(shelf, 0, state))


@given(WORDS, st.floats(allow_nan=False), st.booleans(), st.lists(st.integers(-128, 127), min_size=4, max_size=4))
def test_a_state_survives_the_shelf_and_hashes_alike_in_both_modes(count, share, flag, cells):
    state, shelf = Mixed(count, share, flag, np.array(cells, np.int8).reshape(2, 2)), np.zeros((1, 7), np.int64)
    assert digest_from_the_shelf(shelf, state) == digest(tuple(state))
    assert digest(rlkit.take(shelf, 0, state)) == digest(state)


def test_nesting_counts_in_a_digest():
    assert len({digest(state) for state in ([[1, 2], [3]], [[1], [2, 3]], [1, 2, 3], {"a": 1}, {"a": 2}, "a")}) == 6
    assert digest({"a": 1, "b": {2, 3}}) == digest({"b": {3, 2}, "a": 1})


@given(st.lists(WORDS, max_size=60))
def test_an_index_numbers_keys_like_a_dict_and_survives_growth(keys):
    index, model = rlkit.Index(64), {}
    for key in keys:
        assert index.row(key, False) == model.get(key, 0)
        assert index.row(key, True) == model.setdefault(key, len(model) + 1)
    index.keys.resize(1000, index.size)
    index.rebuild()
    assert {key: index.row(key, False) for key in keys} == model


@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(0, 3)), min_size=1, max_size=4))
def test_packed_keys_are_all_different(ranges):
    bounds = Bounds([rlkit.Number("", low, low + span) for low, span in ranges])
    observations = list(itertools.product(*(range(low, low + span + 1) for low, span in ranges)))
    assert sorted(map(bounds.key, observations)) == list(range(len(observations)))


@given(st.lists(st.sampled_from([-1.0, 0.0, 2.5]), min_size=1, max_size=80), st.integers(0, 99))
def test_pick_highest_picks_a_highest(values, seed):
    assert values[rlkit.pick_highest(np.array(values), rlkit.Random(seed))] == max(values)


@pytest.mark.parametrize(("number", "bin"), [(20, 0), (21, 0), (22.5, 1), (23.99, 2), (24, 2), (25, 2)])
def test_values_out_of_range_land_in_the_outer_bins(number, bin):
    assert rlkit.bin_of(number, 21, 24, 3) == bin


LEAVES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=3)
KEYS = LEAVES | st.tuples(LEAVES, LEAVES)
TREES = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(KEYS, inner) | st.sets(KEYS),
    max_leaves=12,
)


@given(TREES)
def test_plain_memories_come_back_from_a_file(tmp_path_factory, memory):
    file = tmp_path_factory.getbasetemp() / "tree.npz"
    write_tree(file, flatten({"memory": memory}, 0, {}))
    assert restore(read_tree(file), {"memory": None})["memory"] == memory


def test_a_defaultdict_stays_one():
    def fresh():
        return collections.defaultdict(lambda: collections.defaultdict(float))

    memory = fresh()
    memory[1, 2][3] = 4.0
    restored = restore(flatten({"memory": memory}, 0, {}), {"memory": fresh()})["memory"]
    assert (restored[1, 2][3], restored[1, 2][9], restored[7][7]) == (4.0, 0.0, 0.0)


class Counter(rlkit.Memory):
    def __init__(self):
        self.total = 0


def test_shared_lists_named_tuples_and_memories_inside_containers_come_back():
    row = [1.0, -np.inf]
    tree = flatten({"memory": {"q": {5: row}, "episode": [Mixed(1, 0.5, True, row), Counter()]}}, 0, {})
    restored = restore(tree, {"memory": {}})["memory"]
    step, counter = restored["episode"]
    assert step.cells is restored["q"][5] and (step.share, step.cells) == (0.5, row)
    assert isinstance(counter, Counter) and counter.total == 0


@rlkit.kernel
def add_a_quarter(counter):
    counter.total += 0.25


def test_compiled_code_never_cuts_a_float_to_a_whole_number():
    with pytest.raises(rlkit.BadInput, match=r"test_parts.py, line \d+:\ntotal is given a float"):
        add_a_quarter(Counter())


@given(st.lists(st.floats(-800, 800), min_size=1, max_size=9), st.sampled_from([1, 0.01]))
def test_softmax_is_the_usual_one(values, scale):
    values = scale * np.array(values)
    rlkit.softmax(values, chances := np.zeros(len(values)))
    assert chances == pytest.approx(np.exp(values - values.max()) / np.exp(values - values.max()).sum(), 1e-9, 1e-13)
