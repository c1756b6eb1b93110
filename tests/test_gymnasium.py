"""Environments as people write them."""

import random
import shutil
import subprocess
import sysconfig

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from helpers import median, table_of, train

import rlkit

pytestmark = pytest.mark.filterwarnings("ignore:.*WARN")  # Gymnasium's own, about what it tolerates


class Stairs(gymnasium.Env):
    """Each of three stairs has one right action, and a wrong one stays. The best return is −3."""

    observation_space, action_space = spaces.Discrete(4), spaces.Discrete(2)
    seen, chosen, paid = staticmethod(int), staticmethod(int), staticmethod(float)

    def info(self):
        return {}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.stair = 0
        return self.seen(0), self.info()

    def step(self, action):
        assert self.action_space.contains(action)
        self.stair += self.chosen(action) == self.stair % 2
        return self.seen(self.stair), self.paid(-1), np.bool_(self.stair == 3), False, self.info()


def registered(name, base=Stairs, **changes):
    functions = {key: staticmethod(changes[key]) for key in changes.keys() & {"seen", "chosen", "paid"}}
    gymnasium.register(f"{name}-v0", type(name, (base,), changes | functions), max_episode_steps=20)
    return f"game=gym game.id={name}-v0 steps=1500 grade_episodes=3 evaluate_every=0 compile=false"


def box(low, high, dtype=np.float32):
    return spaces.Box(low, high, (1,), dtype)


KINDS = {
    "FarFromZero": {"observation_space": box(-np.inf, np.inf), "seen": lambda n: np.float32([-1013 - n])},
    "OneBound": {"observation_space": box(0, np.inf, float), "seen": lambda n: np.array([5e6 + n / 100])},
    "Wide": {"observation_space": box(0, 2**62, np.int64), "seen": lambda n: np.array([2**61 + n])},
    "BeyondItsBounds": {"observation_space": box(0, 1, np.int64), "seen": lambda n: [n]},
    "Scalar": {"observation_space": spaces.Box(0, 3, (), np.int64), "seen": np.int64},
    "Text": {"observation_space": spaces.Text(9), "seen": lambda n: "abcd"[n]},
    "Mission": {
        "observation_space": spaces.Dict(mission=spaces.Text(9), stair=spaces.Discrete(4)),
        "seen": lambda n: {"stair": n, "mission": "climb"},
    },
    "WholeReward": {"paid": np.int8},
    "ArrayReward": {"paid": lambda reward: np.array([reward], np.float32)},
    "NumpyAction": {"chosen": lambda action: action.item()},
    "Bits": {"action_space": spaces.MultiBinary(2), "chosen": lambda action: int(action[1])},
    "Named": {"action_space": spaces.Dict(foot=spaces.Discrete(2)), "chosen": lambda action: action["foot"]},
}


@pytest.mark.parametrize("kind", KINDS)
def test_what_gymnasium_tolerates_is_learned(kind):
    assert train(registered(kind, **KINDS[kind])).metrics["return"] == -3


class Masked(Stairs):
    action_space = spaces.Discrete(4)

    def info(self):
        return {"action_mask": np.int8([1, 1, self.stair == 1, 0])}

    def step(self, action):
        assert self.info()["action_mask"][action]
        return super().step(action)


@pytest.mark.parametrize("mode", ["compile=false", "compile=true"])
def test_a_masked_action_is_never_played(mode):
    words = registered(f"Masked{len(mode)}", Masked).replace("compile=false", mode)
    assert train(words).metrics["return"] == -3


@pytest.mark.parametrize(
    ("name", "changes", "cause"),
    [
        ("NoReward", {"paid": lambda _: float("nan")}, "not finite"),
        ("ShortMask", {"info": lambda self: {"action_mask": [1]}}, "1 entries"),
        ("NoAction", {"info": lambda self: {"action_mask": [0, 0]}}, "allows no action"),
        ("OldStep", {"step": lambda self, action: (0, 0.0, True, {})}, "OldStep-v0 fails"),
        ("Graph", {"observation_space": spaces.Sequence(spaces.Discrete(2))}, "Flatten"),
    ],
)
def test_what_cannot_be_learned_is_named(name, changes, cause):
    with pytest.raises(rlkit.BadInput, match=cause):
        train(registered(name, **changes))


def test_a_seed_reaches_an_environment_that_draws_from_the_random_module():
    words = registered("Unseeded", paid=lambda reward: reward + random.random())
    first, again, other = (table_of(train(words, seed=seed)).tolist() for seed in (0, 0, 1))
    assert first == again != other


def test_the_command_finds_a_module_in_the_working_folder(tmp_path):
    (tmp_path / "ponds.py").write_text(
        "import gymnasium\ngymnasium.register('Pond-v0', 'gymnasium.envs.toy_text:FrozenLakeEnv')\n"
    )
    if not (program := shutil.which("rlkit", path=sysconfig.get_path("scripts"))):
        pytest.skip("this install has no `rlkit` script")
    command = [program, "game=gym", "game.id=ponds:Pond-v0", "steps=10"]
    assert "qtable on ponds:Pond-v0" in subprocess.check_output(command, cwd=tmp_path, text=True)


def test_every_registered_environment_is_described_or_refused_in_words():
    made = set()
    for name, spec in list(gymnasium.registry.items()):
        if isinstance(spec.entry_point, str) or "Hopper" in name:
            try:
                made.add(rlkit.make("game", "game=gym", f"game.id={name}").id)
            except rlkit.BadInput as error:
                assert name in str(error) or "discrete actions" in str(error)
    assert {"Acrobot-v1", "Blackjack-v1", "Taxi-v4"} <= made and "Hopper-v3" not in made


def test_qnet_balances_the_pole_and_finds_the_cliffs_shortest_way():
    words = "learner=qnet steps=100000 evaluate_every=0 seeds=3"
    assert median(train(f"game=gym game.id=CartPole-v1 grade_episodes=5 {words}"), "return") >= 475
    assert median(train(f"game=cliff {words}"), "return") == -13
