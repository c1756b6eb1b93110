"""Plugins from a file or a function: training, sweeps, views, slips, and that opening a run runs none of it."""

import csv
import json
from pathlib import Path

import pytest
from helpers import assert_same_agent, posix_only, table_of
from hypothesis import given
from hypothesis import strategies as st

import rlkit
from rlkit.compiler.primitives import as_key

MINE = """\
open("ran.txt", "a").close()

def reward(before, move, after, score):
    return score - abs(after.x - after.paddle) / 17

def key(state):
    return "left" if state.x < state.paddle else "right" if state.x > state.paddle else "above"
"""
CLASSES = """\
from dataclasses import dataclass
from typing import NamedTuple

import rlkit

class Pile(NamedTuple):
    left: int
    player: int

@dataclass(frozen=True)
class Take(rlkit.Game):
    players, move_count = 2, 2
    size: int = 7
    observation = [rlkit.Number("left", 0, 20)]

    def start(self, rng): return Pile(self.size, 0)
    def player(self, pile): return pile.player
    def is_legal(self, pile, move): return move < pile.left
    def observe(self, pile): return (pile.left,)
    def step(self, pile, move, rng):
        left = pile.left - move - 1
        return Pile(left, 1 - pile.player), float(left == 0), left == 0

class Lesson(rlkit.Learner):
    def new_memory(self, rng): return {}
    def values(self, q, view, out): out[:] = [q.get((int(view.rows[0]), int(move)), 0.0) for move in view.moves]
    def learn(self, q, step):
        best = max((q.get((int(step.after.rows[0]), int(move)), 0.0) for move in step.after.moves), default=0.0)
        q[int(step.before.rows[0]), step.move] = step.reward + step.discount * best

class Dice(rlkit.Exploration):
    def choose(self, memory, view, values, progress, rng): return rng.below(len(values))
"""
BRIEF = "game=breakout", "steps=1500", "evaluate_every=0"


@pytest.fixture
def mine(cli):
    Path("mine.py").write_text(MINE)
    Path("classes.py").write_text(CLASSES)
    return cli


def has_run():
    found = Path("ran.txt").exists()
    Path("ran.txt").unlink(missing_ok=True)
    return found


def test_a_reward_function_trains_as_the_same_built_in_one_and_its_views_run_no_code(mine):
    assert mine(*BRIEF, "reward=mine.py", "out=own").status == 0 and has_run()
    mine(*BRIEF, "reward=x_distance", "out=usual")
    assert table_of(rlkit.load("own")).tolist() == table_of(rlkit.load("usual")).tolist()
    for view in ("watch", "report", "inspect", "table"):
        assert mine(view, "own").status == 0
    for refused in (mine("explain", "own"), mine("resume", "own", "steps=2000")):
        assert refused.status == 2 and "add reward=mine.py" in refused.err
    assert not has_run() and "reward=mine.py" in Path("own/report.html").read_text("utf-8")
    assert mine("resume", "own", "steps=2000", "reward=mine.py").status == 0
    mine("resume", "usual", "steps=2000")
    assert table_of(rlkit.load("own")).tolist() == table_of(rlkit.load("usual")).tolist()


def test_a_view_that_needs_the_encoder_says_what_to_type_and_refuses_an_edited_one(mine):
    assert "encoder=mine.py" in mine(*BRIEF, "encoder=mine.py", "reward=x_distance", "out=run").out and has_run()
    for view in ("watch", "inspect", "table", "play"):
        assert "add encoder=mine.py" in mine(view, "run").err
    assert mine("report", "run").status == 0 and rlkit.load("run").metrics["hit_rate"] > 0.9 and not has_run()
    assert mine("table", "run", "encoder=mine.py", "--csv", "q.csv").status == 0
    best = {row["state"]: row["best"] for row in csv.DictReader(Path("q.csv").read_text().splitlines())}
    assert list(best) == ["above", "left", "right"] and (best["left"], best["right"]) == ("left", "right")
    Path("mine.py").write_text(MINE.replace('"left"', '"west"'))
    assert "behaves otherwise" in mine("watch", "run", "encoder=mine.py").err


def test_classes_from_one_file_with_settings_and_positions_without_parse(mine):
    own = "game=classes.py", "learner=classes.py", "exploration=classes.py:Dice"
    assert mine(*own, "game.size=8", "steps=500", "gamma=0.5", "out=run").status == 0
    assert "game=classes.py learner=classes.py to" in mine("inspect", "run").err
    assert mine("report", "run").status == 0 and mine("inspect", "run", "4", *own[:2]).status == 0
    run = rlkit.load("run", *own[:2])
    for position in ("4", (4, 1), run.agent.learner.game.example._replace(left=4)):
        assert run.values(position) == {"0": 0.25, "1": -0.5} and run.act(position) == 0
    with pytest.raises(rlkit.BadInput, match="left, player"):
        run.values("four")


@pytest.mark.parametrize("launcher", ["basic", "joblib", pytest.param("submitit_local", marks=posix_only)])
def test_files_in_a_sweep_under_each_launcher(mine, process, launcher):
    words = "game=classes.py", "reward=outcome,twice.py", "steps=500", "out=sweep"
    Path("twice.py").write_text("def twice(before, move, after, score):\n    return 2 * score\n")
    assert process("-m", *words, "learner.alpha=1", f"hydra/launcher={launcher}").status == 0
    sweep = rlkit.load("sweep", game="classes.py")
    assert [sweep.job(job).values("1")["0"] for job in (0, 1)] == [1, 2]
    assert "game=classes.py" in mine("resume", "sweep", "steps=600").err and mine("resume", "sweep").status == 0
    assert mine("resume", "sweep", "steps=600", *words[:2]).status == 0


def test_an_experiment_may_name_a_file_and_a_typed_plugin_replaces_it(mine):
    Path("conf/experiment").mkdir(parents=True)
    Path("conf/experiment/own.yaml").write_text("game: breakout\nreward: mine.py\n")
    assert "name: mine.py" in mine("-cd", "conf", "experiment=own", "--cfg").out
    assert "mine.py" not in mine("-cd", "conf", "experiment=own", "reward=touches", "--cfg").out


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return after.ball_x", ["line 2", "return after.ball_x", "paddle, x, y, dx, dy, touches"]),
        ("return 1 / (after.y - 5)", ["line 2", "ZeroDivisionError"]),
        ("return (score", ["line 2", "SyntaxError"]),
        ("score", ["line 1", "`return` missing"]),
        ("return float('nan')", ["line 1", "finite"]),
        ("return 0\nimport no_such_module", ["line 3", "no_such_module"]),
    ],
)
def test_a_slip_shows_its_line_and_leaves_the_folder_free(cli, body, said):
    Path("slip.py").write_text(f"def reward(before, move, after, score):\n    {body}\n")
    outcome = cli(*BRIEF, "reward=slip.py", "out=run")
    assert outcome.status == 2 and all(part in outcome.err for part in ["slip.py", *said]), outcome.err
    assert "rlkit" not in outcome.err.replace(str(Path.cwd()), "") and not Path("run/run.json").exists()


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("reward=mien.py", "Did you mean mine.py"), ("reward=mine", "reward=mine.py"), ("game=mine.py", "has no game"),
        ("reward=mine.py:rewrd", "Did you mean reward"), ("reward=mine.py:key", "(before, move, after, score)"),
        ("learner=classes.py:Dice", "subclass of rlkit.Learner"),
    ],
)  # fmt: skip
def test_a_file_that_does_not_fit_is_explained(mine, word, said):
    outcome = mine(word)
    assert outcome.status == 2 and said in outcome.err, outcome.err


def test_a_slip_in_python_keeps_its_type_and_loses_the_loops_frames():
    with pytest.raises(AttributeError, match="paddle, x, y") as caught:
        rlkit.train(game="breakout", reward=lambda before, move, after, score: after.ball)
    assert {Path(entry.path).name for entry in caught.traceback} <= {"test_own_code.py", "slips.py"}


def test_a_run_from_a_notebook_opens_without_its_class_and_is_never_taken_for_a_built_in(cli):
    def exact(state):
        return state.x - state.paddle, state.dx

    class Bonus(rlkit.Reward):
        def reward(self, before, move, after, score):
            return 2 * score

    rlkit.train(*BRIEF, reward=Bonus, out="one")
    assert [cli(view, "one").status for view in ("watch", "inspect", "table", "report")] == [0] * 4
    trained = rlkit.train(*BRIEF, encoder=exact, out="two")
    assert "encoder=FILE.py" in cli("watch", "two").err
    assert rlkit.load("two", encoder=exact).table() == trained.table() and "-15,1" in trained.table()["state"]


def test_a_stored_name_is_never_run(mine):
    mine(*BRIEF, "out=run")
    for name in ("run.json", "result.json"):
        content = json.loads(Path("run", name).read_text("utf-8"))
        content["config"]["reward"] = {"name": "mine.py", "_class_": "mine.py"}
        content["config"]["opponent"] = {"name": "mine.py"}
        Path("run", name).write_text(json.dumps(content))
    for view in ("watch", "report", "resume", "table"):
        mine(view, "run")
    assert not has_run()


def test_check_takes_a_file(mine):
    outcome = mine("check", "mine.py", "game=breakout", "compile=false")
    assert outcome.status == 0 and "reward:" in outcome.out and "encoder:" in outcome.out


def test_list_gives_each_games_fields_as_the_docs_do(cli):
    lines = [line.split("state: ")[1].strip() for line in cli("list", "game").out.splitlines() if "state: " in line]
    docs = Path(__file__).parents[1].joinpath("docs/own-code.md").read_text("utf-8")
    assert "paddle, x, y, dx, dy, touches" in lines and len(lines) >= 12
    assert [name for line in lines for name in line.split(", ") if f"`{name}`" not in docs] == []


KEYS = st.recursive(st.integers(-3, 3) | st.text(max_size=2) | st.just(0.5), lambda inner: st.lists(inner).map(tuple))


@given(KEYS, KEYS)
def test_keys_are_equal_when_python_says_so(one, other):
    assert (as_key(one) == as_key(other)) == (one == other)


def test_a_compiled_function_gives_the_keys_of_a_plain_one(tmp_path):
    def plain(state):
        return state.x - state.paddle, state.y / 4, state.dx > 0

    @rlkit.compiled
    def fast(state):
        return state.x - state.paddle, state.y / 4, state.dx > 0

    rlkit.train(*BRIEF, encoder=plain, compile=False, out=tmp_path / "plain")
    assert rlkit.train(*BRIEF, encoder=fast, compile=True, out=tmp_path / "fast").result["compiled"]
    assert_same_agent(tmp_path / "plain", tmp_path / "fast")


@pytest.mark.parametrize("line", ["from helper import W", "from lib.helper import W"])
def test_each_file_gets_the_helper_beside_it_as_that_is_now(cli, line):
    def write(name, weight):
        Path(name, "lib").mkdir(parents=True, exist_ok=True)
        for helper in ("helper.py", "lib/helper.py"):
            Path(name, helper).write_text(f"W = {weight}")
        Path(name, "mine.py").write_text(f"{line}\ndef reward(before, move, after, score): return W")

    write("Übung 1", 1), write("ben", 2)
    assert cli("-m", "reward=Übung 1/mine.py,ben/mine.py", "gamma=0", "steps=50", "out=sweep").status == 0
    assert [max(rlkit.load(f"sweep/{job}").values("3,4,5").values()) for job in (0, 1)] == [1, 2]
    write("ben", 3)
    assert max(rlkit.train(reward="ben/mine.py", gamma=0, steps=50).values("3,4,5").values()) == 3


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("Lesson(rlkit.Learner):", "Lesson(rlkit.Learner):\n    n: int = rlkit.setting(1)", "@dataclass"),
        ('[rlkit.Number("left", 0, 20)]', '(rlkit.Number("left", 0, 20))', "must be a list"),
        ("start(self, rng)", "start(self)", "line 16: Take.start must take (self, rng)"),
        ("float(left == 0),", "None,", "gave the score None"),
        ("out[:] = [q.get", "return [q.get", "into `out`"),
        ("rng.below(len(values))", "7", "check classes.py game=classes.py"),
    ],
)  # fmt: skip
def test_a_class_that_breaks_its_contract_is_told_so(mine, old, new, said):
    Path("classes.py").write_text(CLASSES.replace(old, new))
    outcome = mine("game=classes.py", "learner=classes.py", "exploration=classes.py", "steps=20")
    assert outcome.status == 2 and said in outcome.err, outcome.err


def test_an_export_never_replaces_a_runs_own_file(mine):
    mine("steps=10", "out=run")
    assert "belongs to saved results" in mine("table", "run", "--csv", "run/curves.csv").err
