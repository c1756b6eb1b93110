"""Gymnasium's and OpenSpiel's games, the searchers, and the net, each against the usual tool. PyTorch is optional."""

import importlib.util

import numpy as np
import pyspiel
from measuring import compare, on_one_core, rate, timed_rate
from open_spiel.python.algorithms import minimax
from peers import bare_environment, numpy_q_learning, openspiel_q_learning, torch_updates

import rlkit

DEPTH, SIMULATIONS = 6, 1000
OPENINGS = np.random.default_rng(0).integers(7, size=(40, 4)).tolist()


def our_search(*overrides):
    """Positions valued per second. Each round starts with an empty transposition table."""
    learner = rlkit.make("learner", "game=connect4", *overrides)
    memory, game = learner.new_memory(rlkit.Random(0)), learner.game
    moves = np.arange(7, dtype=np.uint32)
    views = [rlkit.View(game.parse(",".join(map(str, opening))), 0, moves, moves, (0,)) for opening in [[], *OPENINGS]]
    search(learner, memory, views[0], np.zeros(7))
    return timed_rate(lambda: len([search(learner, memory, view, np.zeros(7)) for view in views[1:]]))


@rlkit.kernel
def search(learner, memory, view, out):
    learner.values(memory, view, out)


def their_search(decide, count):
    game, states = pyspiel.load_game("connect_four"), []
    for opening in OPENINGS[:count]:
        states.append(game.new_initial_state())
        for move in opening:
            states[-1].apply_action(move)
    return timed_rate(lambda: len([decide(game, state) for state in states]))


def their_minimax(game, state):
    return minimax.alpha_beta_search(game, state, lambda _: 0.0, DEPTH)


def their_mcts(game, state):
    return pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 0), 1.4, SIMULATIONS, 1000, False, 0, False).step(
        state
    )


def main():
    on_one_core()
    for name in ("FrozenLake-v1", "FrozenLake8x8-v1", "CliffWalking-v1", "Taxi-v4"):
        ours = f"game=gym game.id={name} steps=2e7"
        compare(
            f"{name} / Gymnasium with NumPy",
            lambda ours=ours: rate(ours),
            lambda name=name: numpy_q_learning(name),
            "≥ 200",
        )
    ours = "game=gym game.id=CartPole-v1 evaluate_every=0"
    compare("CartPole-v1 / the bare environment", lambda: rate(ours), lambda: bare_environment("CartPole-v1"), "≥ 0.8")
    for name in ("tic_tac_toe", "connect_four"):
        ours = f"game=openspiel game.id={name} exploration=epsilon_greedy exploration.epsilon=0.1 rival=null"
        compare(
            f"{name} / OpenSpiel's Q-learner",
            lambda ours=ours: rate(ours),
            lambda name=name: openspiel_q_learning(name),
            "≥ 2",
        )
    depth, simulations = f"learner.depth={DEPTH}", f"learner.simulations={SIMULATIONS}"
    compare(
        "minimax / OpenSpiel's (Python)",
        lambda: our_search("learner=minimax", depth),
        lambda: their_search(their_minimax, 40),
        "≥ 2",
    )
    compare(
        "mcts / OpenSpiel's (C++)",
        lambda: our_search("learner=mcts", simulations),
        lambda: their_search(their_mcts, 40),
        "≥ 2",
    )
    if importlib.util.find_spec("torch"):
        small = (
            "game=racing learner=qnet steps=4e5 learner.layers=1 learner.batch=32 learner.n_step=1 learner.double=false"
        )
        compare("qnet's updates / PyTorch's", lambda: rate(small) / 4, torch_updates, "≥ 20")


if __name__ == "__main__":
    main()
