"""The Python interface: environments, observations, tables, sweeps and notebooks."""

import csv
import math
import sys
import types
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces, wrappers

import rlkit

BRIEF = {"steps": 1500, "grade_episodes": 40, "evaluate_every": 0}


class Echo(gymnasium.Env):
    """One step, which pays for the action that the sign calls for."""

    def __init__(self, space, show, actions=None, wanted=lambda sign: sign):
        self.observation_space, self.action_space = space, actions or spaces.Discrete(2)
        self.show, self.wanted, self.pay = show, wanted, 1.0

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.sign = int(self.np_random.integers(2))
        return self.show(self.sign), {}

    def step(self, action):
        assert self.action_space.contains(action)
        return self.show(self.sign), self.pay * (str(action) == str(self.wanted(self.sign))), True, False, {}


def simple():
    return Echo(spaces.Discrete(2), np.int64)


WORLDS = {
    "dict": lambda: Echo(
        spaces.Dict([("z", spaces.Discrete(2)), ("a", spaces.Box(0, 1, (2,)))]),
        lambda sign: {"a": np.float32([0.1, 0.7]), "z": sign},
    ),
    "tuple": lambda: Echo(spaces.Tuple([spaces.Discrete(3)] * 2), lambda sign: (np.int64(2), np.int64(sign))),
    "frames": lambda: wrappers.FrameStackObservation(Echo(spaces.MultiBinary(2), lambda sign: np.int8([sign, 0])), 3),
    "thousand": lambda: Echo(
        spaces.Box(0, 9, (1000,), np.int64), lambda sign: np.eye(1000, dtype=np.int64)[500 + sign]
    ),
    "text": lambda: Echo(spaces.Text(3), lambda sign: ("no", "yes")[sign]),
    "from five": lambda: Echo(spaces.Discrete(2), int, spaces.Discrete(2, start=5), lambda sign: 5 + sign),
    "pairs": lambda: Echo(spaces.Discrete(2), int, spaces.MultiDiscrete([2, 3]), lambda sign: np.array([sign, 2])),
}


@pytest.mark.parametrize("name", WORLDS)
def test_it_acts_on_real_observations_also_when_opened_without_the_environment(name, tmp_path):
    environment, brief = WORLDS[name](), BRIEF | {"steps": 150, "grade_episodes": 4}
    trained = rlkit.train(game=environment, encoder="exact", learner="qtable", out=tmp_path, compile=False, **brief)
    for run in (trained, rlkit.load(tmp_path)):
        for seed in range(6):
            observation, _ = environment.reset(seed=seed)
            assert environment.step(run.act(observation))[1] == 1 and max(run.values(observation).values()) > 0.5
    assert len(trained.table()["state"]) == 2


def test_wrappers_and_changed_attributes_hold_in_grading_and_a_factory_gives_the_same():
    def make():
        environment = wrappers.TransformReward(simple(), lambda reward: 3 * reward)
        environment.unwrapped.pay = 2.0
        return environment

    shared = make()
    runs = [rlkit.train(game=game, **BRIEF) for game in (make(), make, lambda: shared)]
    assert [run.metrics["return"] for run in runs] == [6] * 3 and not hasattr(shared.unwrapped, "sign")
    assert runs[0].table() == runs[1].table() == runs[2].table()


def test_a_given_lake_is_graded_exactly_unless_a_wrapper_changes_it():
    lake = gymnasium.make("FrozenLake-v1", is_slippery=False)
    run = rlkit.train(game=lake, learner="value_iteration")
    assert run.metrics["exact"] and run.metrics["return"] == 1 and run.act(np.int64(14)) == 2
    assert run.act(14, action_mask=[1, 1, 0, 1]) == 1 and list(run.values(14, [0, 1, 1, 0])) == ["1", "2"]
    assert not rlkit.train(game=wrappers.TransformReward(lake, abs), **BRIEF).metrics["exact"]
    for wrong, said in ((16, "0 to 15"), (lake.reset(), "give the first")):
        with pytest.raises(rlkit.BadInput, match=said):
            run.act(wrong)


def test_a_run_on_an_environment_resumes_and_is_shown_once_that_is_given_again(cli):
    rlkit.train(game=simple, out="run", **BRIEF)
    assert "game=FILE.py" in cli("watch", "run").err and cli("report", "run").status == 0
    with pytest.raises(rlkit.BadInput, match="given from Python"):
        rlkit.resume("run", steps=2000)
    assert rlkit.resume("run", steps=2000, game=simple()).own["steps"] == 2000
    Path("world.py").write_text("from test_python import simple as make\n")
    assert cli("watch", "run", "game=world.py").status == cli("table", "run", "game=world.py").status == 0


def test_nims_table_holds_the_values_that_theory_gives(cli):
    table = rlkit.train(game="nim", gamma=0.5, out="run").table()
    row = {name: column[table["state"].index("0,1,2")] for name, column in table.items()}
    assert len(table["state"]) == 4 * 5 * 6 - 1 and list(table)[:2] == ["state", "a1"]
    assert (row["b1"], row["c1"], row["c2"], row["best"]) == (-0.5, 0.25, -0.5, "c1") and math.isnan(row["a1"])
    cli("table", "run", "--csv", "q.csv")
    assert '"0,1,2",,,,-0.5,,,,0.25,-0.5,,,,c1' in Path("q.csv").read_text().splitlines()
    assert len(cli("table", "run").out.splitlines()) == 120


@pytest.mark.parametrize(
    "words", ["game=connect4 learner=qtable rival=null", "game=racing", "game=tictactoe opponent=random"]
)
def test_the_table_has_one_row_for_each_state_met(words):
    run = rlkit.train(*words.split(), **BRIEF | {"grade_episodes": 2})
    states = run.table()["state"]
    assert len(set(states)) == len(states) == run.own["states"] and not states[-1].startswith("key")


def test_a_sweep_from_lists_and_words_equals_its_csv_and_opens_again(tmp_path):
    sweep = rlkit.sweep("game=nim", "steps=50,4000", gamma=[0.5, 0.9], seeds=2, evaluate_every=0, out=tmp_path)
    rows, table = list(csv.DictReader((tmp_path / "summary.csv").read_text().splitlines())), sweep.table()
    assert list(table) == list(rows[0]) and table["optimal_moves"] == [float(row["optimal_moves"]) for row in rows]
    assert sorted(table["gamma"]) == [0.5, 0.5, 0.9, 0.9] and sweep.best.config["steps"] == 4000
    assert rlkit.load(tmp_path).table() == rlkit.resume(tmp_path).table() == table
    assert rlkit.load(tmp_path / "0", seed=1).metrics == sweep.job(0, seed=1).metrics != sweep.job(0).metrics


def test_a_sweep_over_functions_of_one_name_leaves_no_files(cli):
    rewards = [lambda before, move, after, score, sign=sign: sign * score for sign in (-1, 1)]
    sweep = rlkit.sweep(game=simple, reward=rewards, **BRIEF)
    assert (sweep.table()["reward"], sweep.table()["return"]) == (["<lambda> (2)", "<lambda> (1)"], [1, 0])
    best, sweep = sweep.best, None
    assert best.act(1) == 1 and len(best.table()["state"]) == 2 and not list(Path().iterdir())


def test_in_a_notebook_a_run_shows_its_progress_and_its_play(cli, monkeypatch):
    shown, handle = [], types.SimpleNamespace()
    handle.update = shown.append
    display = types.SimpleNamespace(
        HTML=str, Image=lambda content, format: content, display=lambda each, **_: shown.append(each) or handle
    )
    monkeypatch.setitem(
        sys.modules, "IPython", types.SimpleNamespace(get_ipython=lambda: types.SimpleNamespace(kernel=1))
    )
    monkeypatch.setitem(sys.modules, "IPython.display", display)
    run = rlkit.train(game="nim", steps=300)
    assert "<progress value=" in shown[1] and shown[-1] == ""
    run.watch(episodes=1)
    assert shown[-1].startswith(b"GIF")
    monkeypatch.undo()


def test_a_run_without_a_folder_watches_and_reports(cli, capsys):
    run = rlkit.train(game="nim", steps=300)
    run.watch(episodes=1)
    assert "wins." in capsys.readouterr().out and "Watch it play" in run.report().read_text("utf-8")


def test_a_function_sees_an_environments_observation():
    by_place, by_field = (
        rlkit.train(game=WORLDS["tuple"], encoder=key, **BRIEF).table()
        for key in (lambda seen: seen[1], lambda seen: seen.numbers[1])
    )
    assert by_place == by_field and (by_place["state"], by_place["best"]) == (["0", "1"], ["0", "1"])
    lake = rlkit.train(game=gymnasium.make("FrozenLake-v1"), encoder=lambda cell: divmod(cell, 4), **BRIEF)
    assert lake.table()["state"][:2] == ["0,0", "0,1"]


def test_a_row_that_states_share_shows_the_moves_of_all_of_them():
    run = rlkit.train(game="nim", encoder=lambda state: state.sticks % 3, steps=1500)
    table = run.table()
    for position in ("3,4,5", "3,4,4", "3,4,3"):
        row = table["state"].index(str(run.agent.learner.game.parse(position).sticks % 3))
        assert all(table[move][row] == value for move, value in run.values(position).items() if value)


@pytest.mark.parametrize(
    ("game", "position", "row"),
    [
        ("connect4", "3,3,4", "...o.../...xx.."),
        ("tictactoe", "120-000-001", "xo.-...-..x"),
        ("breakout", "8,3,5,left,up", None),
    ],
)
def test_a_row_is_named_as_people_read_the_state(game, position, row):
    game = rlkit.make("game", game=game)
    assert game.describe(game.parse(position)) == (row or position)
