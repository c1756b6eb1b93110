"""Any plugin with any other. The lists come from the registry, so a new plugin is covered by itself."""

import itertools

import pytest

import rlkit
from rlkit.checks.trial import trained
from rlkit.config.dotted import nested
from rlkit.config.registry import KINDS, registry
from rlkit.config.resolver import resolve

IDS = {"gym": ["game.id=CartPole-v1"], "openspiel": ["game.id=tic_tac_toe"]}
GAMES = [name for name in registry().names("game") if name not in IDS]
ARTICLES = ["nim", "tictactoe", "breakout", "racing", "mouse"]
FOR_EVERY_GAME = {"exact", "bins", "tiles", "outcome", "qtable", "oneshot", "trace_net", "qnet", "minimax", "random"}


def try_briefly(**names):
    pairs = [*names.items(), ("steps", 3), ("evaluate_every", 0), ("rival", None)]
    try:
        compiled = resolve(nested(pairs))
    except rlkit.Misfit as refusal:
        assert not FOR_EVERY_GAME.issuperset(names[kind] for kind in names.keys() & {"learner", "encoder", "reward"})
        assert "needs" in str(refusal) and "fit: " in str(refusal)
        return
    assert compiled.is_fast
    rlkit.solution_of(compiled.game)  # quicker compiled
    thrifty = {
        "minimax": [("learner.depth", 2)],
        "mcts": [("learner.simulations", 5)],
        "qnet": [("learner.batch", 2), ("learner.train_every", 3)],
    }
    plain = resolve(nested([*pairs, *thrifty.get(names.get("learner"), []), ("compile", False)]))
    assert trained(plain).loop.steps == 3


@pytest.mark.parametrize("game", GAMES)
def test_every_learner_and_exploration(game):
    learners, explorations = registry().names("learner"), registry().names("exploration")
    pairs = set(zip(learners, itertools.cycle(explorations)))
    pairs |= set(itertools.product(FOR_EVERY_GAME & {*learners}, explorations)) if game in ARTICLES else set()
    for learner, exploration in sorted(pairs):
        try_briefly(game=game, learner=learner, exploration=exploration)


@pytest.mark.parametrize("game", GAMES)
def test_every_encoder_and_reward(game):
    for encoder, learner in itertools.product(registry().names("encoder"), ("dyna_q", "qnet")):
        try_briefly(game=game, encoder=encoder, learner=learner)
    for reward in registry().names("reward"):
        try_briefly(game=game, reward=reward)


def test_a_refusal_names_what_would_fit():
    with pytest.raises(
        rlkit.Misfit, match=r"a ball and a paddle.*\nThese encoders fit: bins, exact, symmetric, tiles\."
    ):
        rlkit.train(game="nim", encoder="x_difference")


@pytest.mark.parametrize("name", [name for kind in KINDS for name in registry().names(kind)])
def test_every_plugin_keeps_its_contract_compiled_and_plain(name, cli):
    thrifty = {"minimax": ["learner.depth=2"], "mcts": ["learner.simulations=10"]}
    one_exploration = ["game=maze", "exploration=epsilon_greedy"]  # each further one would be compiled too
    thrifty |= dict.fromkeys(("qtable", "double_q", "q_lambda", "dyna_q", "sarsa", "expected_sarsa"), one_exploration)
    thrifty |= dict.fromkeys(("monte_carlo", "n_step_sarsa"), one_exploration)
    thrifty |= {"patterns": ["game=tictactoe"], "value_net": ["game=tictactoe"], "qnet": ["learner.hidden=16"]}
    outcome = cli("check", name, *(IDS | thrifty).get(name, []))
    assert outcome.status == 0, outcome.out + outcome.err
    assert "compiled and plain Python agree\n" in outcome.out and "@compiled" not in outcome.out
