"""Reports: their numbers, and how they behave in a browser."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest

import rlkit
from rlkit.display import extra
from rlkit.display.report.curves import Curve, by_episode, episodes_by_steps, over_training, readable_range
from rlkit.display.report.progress import levels_of, random_grade
from rlkit.display.report.run_report import run_page
from rlkit.display.report.value_grid import value_grid
from rlkit.grading.intervals import Estimate

ODD = "<b>&[red]$^$</script>"
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
]  # fmt: skip
# The policy blocks whatever the page would fetch, and the attempt then shows as an error in the console.
OFFLINE = """<meta http-equiv="Content-Security-Policy"
content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">"""
SCRUB = """<script>
for (const scrubber of document.querySelectorAll("input")) {
  scrubber.value = scrubber.max;
  scrubber.dispatchEvent(new Event("input"));
}
const [first] = document.querySelectorAll(".replay");
if (first) {
  const caption = () => first.querySelector("figcaption").textContent;
  const last = caption();
  first.scrollIntoView();
  first.querySelector(".back").click();
  if (caption() === last) console.log("the button does not step back");
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
  if (caption() !== last) console.log("the key does not step on");
}
console.log("scrubbed");
</script>"""


@pytest.fixture
def browse(tmp_path):
    """The page's elements after its replays have been wound to their ends. Nothing else may reach the console."""
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")

    def opened(page):
        file = tmp_path / "browsed.html"
        file.write_text(page.replace("<head>", f"<head>{OFFLINE}", 1).replace("</body>", f"{SCRUB}</body>"), "utf-8")
        flags = [*FLAGS, *["--no-sandbox"] * (os.name == "posix" and os.geteuid() == 0)]
        command = [CHROMIUM, *flags, f"--user-data-dir={tmp_path / 'profile'}", "--enable-logging=stderr", "--dump-dom"]
        done = subprocess.run([*command, file.as_uri()], capture_output=True, encoding="utf-8", timeout=120, check=True)
        assert re.findall(r':CONSOLE[^"]*"(.*)", source', done.stderr) == ["scrubbed"]
        return re.sub(r"<script.*?</script>", "", done.stdout, flags=re.DOTALL)

    return opened


class Count(NamedTuple):
    number: int


class Odd(rlkit.Game):
    name = ODD
    move_count = 2
    observation = (rlkit.Number(ODD, 0, 3),)

    def start(self, rng):
        return Count(0)

    def step(self, state, move, rng):
        return Count(state.number + 1), float(move), state.number == 2

    def move_name(self, move):
        return f"{ODD}{move}"

    def tally(self, before, after, score):
        return (score / 2,)

    def metrics(self, tallies):
        return {ODD: tallies[0]}

    def picture(self, state):
        return rlkit.Grid([[rlkit.Cell(ODD)] * 4], ODD, (0, state.number))


def titles(page):
    return re.findall(r"<h3>(.*?)</h3>", page)


def test_a_runs_report_in_a_browser(cli, browse, tmp_path):
    cli("game=cliff", "seeds=3", "episodes=300", "log_episodes=300", "out=run")
    assert cli("report", "run").status == 0
    page = browse((tmp_path / "run/report.html").read_text("utf-8"))
    charts = ["Each episode: return", "Each episode: length", "Episodes against steps", "Learning curve: return"]
    assert titles(page)[:4] == charts
    assert titles(page)[-1] == "Values"
    early, late = re.findall(r"<figcaption>((?:Over|Stopped) after.*?)<", page)
    assert early.endswith("it goes round in circles.")
    assert late == "Over after 13 steps with a score of -13: the goal is reached."
    assert "3 of 3 seeds reach the goal" in page
    assert "python -m rlkit game=cliff learner=qtable episodes=300 seeds=3 log_episodes=300" in page


def test_names_stay_text(browse):
    page = browse(run_page(rlkit.train(game=Odd, steps=300, log_episodes=50)))
    assert "<b>&" not in page
    escaped = re.escape(html.escape(ODD))
    for element in ("title", "h1", "th", "h3", "text", "figcaption", "pre"):
        assert re.search(rf"<{element}\b[^>]*>[^<]*{escaped}", page), element


def test_a_sweeps_report_in_a_browser(cli, browse, tmp_path):
    settings = [
        "learner.alpha=0.1,0.5,0.9",
        "exploration.epsilon=0.05,0.1",
        "seeds=3",
        "episodes=50",
        "log_episodes=50",
    ]
    cli("-m", "game=cliff", *settings, f"question='{ODD}'", "out=sweep")
    (tmp_path / "sweep/5/result.json").unlink()
    (tmp_path / "sweep/5/error.txt").write_text(ODD)
    assert cli("report", "sweep").status == 0
    page = browse((tmp_path / "sweep/report.html").read_text("utf-8"))
    assert {"Learning curve: return", "Each episode: return", "Heat map: return"} <= {*titles(page)}
    assert page.count("job 3 alpha=0.5 epsilon=0.1") == 4
    assert f"failed. {html.escape(ODD)}" in page
    assert "<b>&" not in page
    cells = re.findall(r"<td style[^>]*>(.*?)</td>", page)[:6]
    returns = [run["metrics"]["return"] for run in json.loads((tmp_path / "sweep/3/result.json").read_text())["runs"]]
    assert float(cells[3].replace(",", "")) == pytest.approx(np.mean(returns), rel=0.01)
    assert cells[5] == "–"


def test_a_sweep_keeps_its_games_apart(cli, tmp_path):
    cli("-m", "game=nim,cliff", "steps=0,500", "out=sweep")
    assert cli("report", "sweep").status == 0
    page = (tmp_path / "sweep/report.html").read_text("utf-8")
    assert re.findall(r"How they learned: (\w+)", page) == ["nim", "cliff"]
    assert "Heat map" not in page


def test_the_mouses_report_has_paths_and_weights():
    run = rlkit.train(game="mouse", steps=20000)
    page = run_page(run)
    assert titles(page)[-2:] == ["Its path after 20,000 steps", "Weights"]
    assert f">{run.agent.memory.weights[0, 0]:.3f}</td>" in page


def test_the_baselines():
    run = rlkit.train(game=Odd, steps=0)
    assert levels_of(run, random_grade(run))["return"] == {"random": Estimate(1.5), "optimal": Estimate(3)}


def test_the_map_holds_the_way_along_the_cliff():
    found = value_grid(rlkit.train(game="cliff").agent)
    assert [found.signs[2, column] for column in range(12)] == [*"→" * 11, "↓"]
    assert found.values[3, 0] == pytest.approx(-13)


def columns(**lists):
    return {name: np.array(numbers, float) for name, numbers in lists.items()}


def test_seeds_that_end_at_different_steps_share_one_curve():
    curve = over_training(columns(seed=[0, 0, 1, 1, 1], steps=[0, 150, 0, 100, 200], score=[0, 3, 0, 4, 5]), "score")
    assert curve.x.tolist() == [0, 100, 200]
    assert curve.mean.tolist() == [0, 3, 4]
    reach = 12.7062  # Student's t for two seeds, times a standard error of 1
    assert np.allclose([curve.low, curve.high], [[0, 3 - reach, 4 - reach], [0, 3 + reach, 4 + reach]])


def test_episodes_are_averaged_over_seeds_and_blocks():
    log = columns(seed=[0, 0, 0, 0, 1, 1], episode=[1, 2, 3, 4, 1, 2], length=[8, 6, 4, 2, 4, 2])
    assert by_episode(log, "length", 1).mean.tolist() == [6, 4, 4, 2]
    assert by_episode(log, "length", 2).mean.tolist() == [5, 3]
    assert episodes_by_steps(log).x.tolist() == [0, 6, 10, 14, 16]


def test_a_few_terrible_episodes_do_not_flatten_the_chart():
    usual = np.linspace(-100, -20, 200)
    low, high = readable_range([Curve(*[np.append(usual, [-2000, -900])] * 4)])
    assert -130 < low < -100
    assert -20 < high < 0
    assert readable_range([Curve(*[usual] * 4)]) is None


def test_a_notebook_shows_the_verdict_and_the_curve():
    card = rlkit.train(game="nim")._repr_html_()
    assert "Perfect: it picks a best move in every position." in card
    assert titles(card) == ["Learning curve: optimal_moves"]


def test_without_the_extra(cli, monkeypatch):
    cli("game=nim", "episodes=0", "out=run")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert not extra.has_report_extra()
    for words in (["report", "run"], ["watch", "run", "--gif", "a.gif"]):
        outcome = cli(*words)
        assert outcome.status == 2
        assert outcome.err.endswith('In rlkit\'s folder: pip install ".[report]"\n')
    assert rlkit.load("run")._repr_html_() is None


def test_training_and_the_terminal_views_import_no_chart_library(tmp_path):
    script = """
import sys
from rlkit.cli.main import status_of
for words in ("game=nim out=run", "inspect run", "watch run", "explain run"):
    assert status_of(words.split()) == 0
assert not {"matplotlib", "jinja2", "PIL"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True)


def test_a_sealed_game_has_no_replay(cli, tmp_path):
    pytest.importorskip("gymnasium")
    named = "game.id=gymnasium.envs:CartPole-v1"
    cli("game=gym", named, "steps=50", "grade_episodes=1", "compile=false", "out=run")
    for words, has_replay in (([], False), ([named], True)):
        assert cli("report", "run", *words).status == 0
        page = (tmp_path / "run/report.html").read_text("utf-8")
        assert ('class="replay"' in page) == (" random: " in page) == has_replay
        assert (f"add {named} to the command" in page) != has_replay
