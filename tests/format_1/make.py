"""Writes runs.zip and expected.json. Run it with rlkit 0.1.0 installed, and with no other version.

expected.json has what that release reads from each run, and what it arrives at when the run is trained on.
"""

import contextlib
import json
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from own_plugins import Ledger, Notebook

import rlkit
from rlkit.runs.finish import resume

HERE = Path(__file__).parent.resolve()
OWN = {"game": Ledger, "learner": Notebook}
BRIEF = "steps=211 decay_steps=400 grade_episodes=2 compile=false"
NIM, MAZE = "game=nim game.heaps=[1,2,3]", "game=maze game.map=S.#./...G"
RUNS = {
    "qtable": ("game=nim seeds=2 compile=true", "3,4,5"),
    "oneshot": (f"{NIM} learner=oneshot encoder=symmetric", "1,2,3"),
    "sarsa": (f"{MAZE} learner=sarsa exploration=ucb log_episodes=20", "1,1"),
    "expected_sarsa": (f"{MAZE} learner=expected_sarsa exploration=softmax encoder=bins", "1,1"),
    "double_q": ("game=max_bias learner=double_q", "B"),
    "q_lambda": (f"{MAZE} learner=q_lambda encoder=tiles", "1,1"),
    "dyna_q": (f"{MAZE} learner=dyna_q exploration=greedy", "1,1"),
    "qnet": (f"{NIM} learner=qnet learner.hidden=8 learner.replay=100 learner.batch=4", "1,2,3"),
    "trace_net": ("game=mouse grade_episodes=1 evaluate_every=0", "20,20,45"),
    "exclusive_colours": ("game=mouse encoder=exclusive_colours learner=qtable evaluate_every=0", "20,20,45"),
    "x_difference": ("game=breakout reward=x_distance compile=true", "8,3,5,left,down"),
    "rays": ("game=racing game.track=[[300,320],[100,320],[100,80],[500,80],[500,320]]", "300,320,180,5"),
    "position": ("game=racing encoder=position grade_on.track=oval", "300,338,180,5"),
    "connect4": ("game=connect4 rival=random evaluate_every=0", ""),
    "against_minimax": (f"{NIM} opponent=minimax", "1,2,3"),
    "against_saved": (f"{NIM} opponent=saved opponent.dir=oneshot", "1,2,3"),
    "gym_table": ("game=gym game.id=FrozenLake-v1 learner.initial=1", "0"),
    "gym_live": ("game=gym game.id=CartPole-v1", "0,0,0,0"),
    "gym_tuple": ("game=gym game.id=Blackjack-v1", "20,10,0"),
    "gym_masked": ("game=gym game.id=Taxi-v4 game.kwargs.fickle_passenger=true evaluate_every=0", "1"),
    "openspiel": ("game=openspiel game.id=nim(pile_sizes=1;2;3)", ""),
    "openspiel_go": ("game=openspiel game.id='go(board_size=2,komi=0.5)' rival=null evaluate_every=0", "3"),
    "openspiel_chance": ("game=openspiel game.id=catch", None),
    "minimax": (f"{NIM} learner=minimax steps=0", "1,2,3"),
    "mcts": (f"{NIM} learner=mcts steps=0", "0,0,1"),
    "value_iteration": (f"{MAZE} learner=value_iteration steps=0", "1,1"),
    "random": (f"{MAZE} learner=random steps=0", "1,1"),
    "rule": ("game=breakout learner=rule steps=0 compile=true", "8,3,5,left,down"),
}


def facts(run, position):
    counts = [[each[name] for name in ("steps", "episodes", "states")] for each in run.runs]
    return {"counts": counts, "values": None if position is None else run.values(position)}


def expected_of(name, position, **plugins):
    run = rlkit.load(name, **plugins)
    found = {"position": position, "metrics": run.metrics, "saved": facts(run, position)}
    if run.runs[0]["steps"]:
        copy = Path(shutil.copytree(name, f"../{name}"))
        found["trained_on"] = facts(resume(copy, plugins | {"steps": 400, "overtime": 0}), position)
    return found


def interrupted(words, name, until):
    child = subprocess.Popen([sys.executable, "-m", "rlkit", *words.split(), "save_every=0.05", f"out={name}"])
    while not Path(name, until).exists():
        time.sleep(0.01)
    child.send_signal(signal.SIGINT)
    assert child.wait() == 130
    shutil.copytree(name, f"../{name}")
    subprocess.run([sys.executable, "-m", "rlkit", "resume", f"../{name}"], check=True)
    return Path("..", name)


def main():
    assert rlkit.__version__ == "0.1.0"
    expected = {}
    for name, (words, position) in RUNS.items():
        rlkit.train(*BRIEF.split(), *words.split(), out=name)
        expected[name] = expected_of(name, position)
    rlkit.train(*BRIEF.split(), **OWN, out="own")
    expected["own"] = expected_of("own", "0", **OWN)
    slow = f"{MAZE} learner=sarsa compile=false evaluate_every=0"
    finished = interrupted(f"{slow} steps=20000", "interrupted", "agents/seed-0.npz")
    expected["interrupted"] = facts(rlkit.load(finished), "1,1")
    finished = interrupted(f"-m {slow} learner=sarsa,rule steps=100,20000,200", "sweep", "1/agents/seed-0.npz")
    expected["sweep"] = [facts(rlkit.load(finished / job), "1,1") for job in "012"]
    shutil.make_archive(str(HERE / "runs"), "zip")
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(each)}" for name, each in expected.items())
    (HERE / "expected.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "runs").mkdir()
        with contextlib.chdir(Path(folder, "runs")):
            main()
