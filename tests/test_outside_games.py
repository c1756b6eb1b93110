import re
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pyspiel
import pytest
from gymnasium import spaces
from gymnasium.envs.toy_text import FrozenLakeEnv
from helpers import median, over_seeds, train

import rlkit


@pytest.mark.parametrize(
    ("name", "optimum", "tolerance"),
    [
        ("FrozenLake-v1", 0.74419, 0.03),
        ("FrozenLake8x8-v1", 0.91322, 0.04),
        ("CliffWalking-v1", -13, 0.03),
        ("Taxi-v4", 7.93, 0.03),
    ],
)
def test_defaults_come_near_the_optimum_and_score_the_same_in_the_real_environment(name, optimum, tolerance):
    run = train(f"game=gym game.id={name} seeds=20 evaluate_every=0")
    assert run.metrics["optimal_return"] == pytest.approx(optimum, abs=1e-5) and run.metrics["exact"]
    assert sum(regret <= tolerance * abs(optimum) for regret in over_seeds(run, "regret")) >= 19

    environment, returns = gymnasium.make(name), np.zeros(200)
    values = [run.values(state) for state in range(environment.observation_space.n)]
    for episode in range(len(returns)):
        (state, _), ended = environment.reset(seed=episode), False
        while not ended:
            state, reward, terminated, truncated, _ = environment.step(int(max(values[state], key=values[state].get)))
            returns[episode], ended = returns[episode] + reward, terminated or truncated
    assert returns.mean() == pytest.approx(run.metrics["return"], abs=4 * returns.std() / len(returns) ** 0.5 + 1e-9)


def test_tiles_solve_the_mountain_car():
    assert median(train("game=gym game.id=MountainCar-v0 encoder=tiles seeds=3 evaluate_every=0"), "return") >= -125


class Generous(FrozenLakeEnv):
    def step(self, action):
        state, reward, *rest = super().step(action)
        return state, reward + 1, *rest


class Offset(gymnasium.Env):
    """Spaces that do not start at 0, an observation array that is reused, and a truncation of its own."""

    action_space = spaces.Discrete(2, start=5)
    observation_space = spaces.Tuple([spaces.Discrete(1, start=-3), spaces.MultiDiscrete([2], start=[7])])

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.left = 5
        return (-3, np.array([7])), {}

    def step(self, action):
        assert self.action_space.contains(action) and self.left > 0
        self.left -= 1
        return (-3, np.array([7])), float(action == 6), False, self.left == 0, {}


gymnasium.register("Generous-v0", Generous, max_episode_steps=10)
gymnasium.register("Offset-v0", Offset)
gymnasium.register("Wrapped-v0", lambda: gymnasium.wrappers.TransformReward(FrozenLakeEnv(), lambda reward: 1.0))


@pytest.mark.parametrize("words", ["Generous-v0", "Wrapped-v0", "Taxi-v4 game.kwargs.fickle_passenger=true"])
def test_a_table_that_is_not_the_whole_truth_is_not_used(words):
    metrics = train(f"game=gym game.id={words} steps=100 grade_episodes=5").metrics
    assert not metrics["exact"] and "regret" not in metrics
    assert metrics["return"] > 1 or "Taxi" in words


def test_truncation_is_not_the_end_and_spaces_keep_their_own_numbers():
    run = train("game=gym game.id=Offset-v0 gamma=0.9 steps=5000 learner.alpha=0.5")
    assert run.values("-3,7") == pytest.approx({"5": 9, "6": 10}, abs=0.01)
    assert run.metrics["return"] == 5


def test_keywords_count_and_a_random_lake_is_drawn_once():
    assert train("game=gym game.id=FrozenLake-v1 game.kwargs.is_slippery=false steps=0").metrics["optimal_return"] == 1
    first, second = (train("game=gym game.id=FrozenLake-v1 game.kwargs.map_name=null steps=0") for _ in range(2))
    assert len(first.config["game"]["kwargs"]["desc"]) == 8 and first.config == second.config


def test_unbounded_numbers_get_their_usual_range_or_a_request_for_one():
    _, speed, _, turning = rlkit.make("game", "game=gym", "game.id=CartPole-v1").observation
    assert 1 < speed.high < 4 and 1 < turning.high < 4

    class Unbounded(rlkit.Game):
        move_count, observation = 1, (rlkit.Number("speed", -np.inf, np.inf, "real"),)

    with pytest.raises(rlkit.Misfit, match=r"a range for 'speed' \(give encoder.low"):
        rlkit.train(game=Unbounded, encoder="bins")


def test_opening_a_run_imports_no_module_that_it_names(process, tmp_path):
    Path(tmp_path, "mine.py").write_text(
        "import gymnasium, pathlib\npathlib.Path('imported').touch()\n"
        "gymnasium.register('Mine-v0', 'gymnasium.envs.toy_text:FrozenLakeEnv', kwargs={'is_slippery': False})\n"
    )
    assert process("game=gym", "game.id=mine:Mine-v0", "steps=50000", "out=run").status == 0
    (tmp_path / "imported").unlink()
    assert rlkit.load(tmp_path / "run").values("14")["2"] == pytest.approx(1) and "mine" not in sys.modules
    refused = process("resume", "run", "steps=60000")
    assert refused.status == 2 and "game.id=mine:Mine-v0" in refused.err and not (tmp_path / "imported").exists()
    assert process("resume", "run", "steps=60000", "game.id=mine:Mine-v0").status == 0


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("gym game.id=Pendulum-v1", "discrete actions"), ("gym game.id=FrozenLak-v1", "FrozenLake"),
        ("gym game.id=CartPole-v1 game.kwargs.colour=1", "colour"),
        ("openspiel game.id=kuhn_poker", "hidden information"),
        ("openspiel game.id=matrix_rps", "do not take turns"), ("openspiel game.id=pig(players=3)", "3 players"),
        ("openspiel game.id=tictactoe", "tic_tac_toe"), ("gym game.id=CartPole-v1 learner=minimax", "can be copied"),
        ("openspiel game.id=morpion_solitaire", "cannot play"), ("openspiel game.id=connect_four(rows=-1)", "negative"),
        ("openspiel game.id=connect_four(rows=100000)", "20,000 characters"),
    ],
)  # fmt: skip
def test_refusals_give_the_reason(words, reason):
    with pytest.raises(rlkit.BadInput, match=reason):
        train(f"game={words}")


def assert_agreement(ours, theirs, name_of):
    seen, waiting = set(), [(ours.example, theirs.new_initial_state())]
    while waiting:
        state, other = waiting.pop()
        actions = {name_of(other, action): action for action in other.legal_actions()}
        assert {ours.move_name(move) for move in ours.moves(state)} == actions.keys()
        for move in ours.moves(state):
            (after, score, over), child = ours.step(state, move, None), other.child(actions[ours.move_name(move)])
            assert (over, score) == (child.is_terminal(), child.returns()[ours.player(state)])
            if not over and after not in seen:
                seen.add(after)
                waiting.append((after, child))
    return len({ours.key(state) for state in seen}) + 1


def test_tictactoe_agrees_with_openspiels():
    ours = rlkit.make("game", game="tictactoe")
    assert assert_agreement(ours, pyspiel.load_game("tic_tac_toe"), lambda _, action: str(action)) == 4520


@pytest.mark.parametrize("misere", [False, True])
def test_nim_agrees_with_openspiels(misere):
    def name_of(state, action):
        heap, count = re.findall(r"\d+", state.action_to_string(action))
        return "abc"[int(heap) - 1] + count

    theirs = pyspiel.load_game("nim", {"pile_sizes": "3;4;5", "is_misere": misere})
    assert assert_agreement(rlkit.make("game", game={"name": "nim", "misere": misere}), theirs, name_of) == 119


def test_small_openspiel_games_are_graded_exactly_with_chance_or_without():
    run = train("game=openspiel game.id=nim(pile_sizes=1;2;3) steps=5000 seeds=3")
    assert over_seeds(run, "optimal_moves") == [1] * 3 and run.metrics["exact"]
    run = train("game=openspiel game.id=catch steps=20000 seeds=3 evaluate_every=0")
    assert over_seeds(run, "return") == [1] * 3 and run.metrics["exact"]
