"""Whatever a user or a plugin says takes effect, or is refused by name."""

from pathlib import Path

import pytest
from helpers import train

import rlkit
from rlkit.api.calls import _request
from rlkit.config.registry import KINDS
from rlkit.config.text_files import read_yaml


def suggesting(kind, suggested):
    base = type(rlkit.make(kind, "game=maze"))
    return {"game": "maze", kind: type("Mine", (base,), {"suggest": lambda self: suggested})}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_plugin_may_suggest(kind):
    plugins = suggesting(kind, {"gamma": 0.125, "steps": 7, "players=1": {"learner.alpha": 0.375}})
    config = _request((), plugins).setup().config
    assert (config["gamma"], config["steps"], config["learner"]["alpha"]) == (0.125, 7, 0.375)
    assert rlkit.make("learner", **plugins, gamma=0.5).gamma == 0.5


@pytest.mark.parametrize(
    ("suggested", "hint"),
    [
        ({"gama": 0.5}, "gamma"), ({"learner.alfa": 1}, "learner.alpha"), ({"exploration": "sofmax"}, "softmax"),
        ({"lerner=qnet": {"gamma": 0}}, "learner"), ({"learner=qtabel": {"gamma": 0}}, "qtable"),
        ({"learner=qnet": {"stepps": 5}}, "steps"), ({"game.map": "SG"}, "game is fixed"),
    ],
)  # fmt: skip
def test_a_suggestion_that_nothing_takes_is_named(suggested, hint):
    with pytest.raises(rlkit.BadInput, match=hint):
        rlkit.make("learner", **suggesting("reward", suggested))


def test_an_experiment_in_python_is_one_of_its_jobs_or_refused():
    with pytest.raises(rlkit.BadInput, match="sweep over learner"):
        rlkit.train(experiment="cliff_walking")
    config = rlkit.train(experiment="cliff_walking", learner="sarsa", seeds=1).config
    assert (config["game"]["name"], config["learner"]["name"], config["episodes"]) == ("cliff", "sarsa", 500)


def test_load_takes_a_seed_and_relabels_nothing(cli):
    train("steps=1200 seed=5 seeds=3 out=run")
    alone, loaded = train("steps=1200 seed=7"), rlkit.load("run", seed=7)
    assert (loaded.metrics, loaded.values("1,2,3")) == (alone.metrics, alone.values("1,2,3"))
    assert loaded.metrics != rlkit.load("run").metrics == rlkit.load("run", gamma=0.9).metrics
    assert cli("inspect", "run", "1,2,3", "seed=7").out != cli("inspect", "run", "1,2,3").out
    for said, cause in [("seed=0", "seeds 5 to 7"), ("gamma=0.1", "gamma=0.9"), ("game.misere=true", "misere=false")]:
        with pytest.raises(rlkit.BadInput, match=cause):
            rlkit.load("run", said)


def read(text, folder):
    (folder / "file.yaml").write_text(text)
    return read_yaml(folder / "file.yaml")


def test_numbers_in_yaml_mean_what_they_do_on_the_command_line(tmp_path):
    assert read("a: [070, 089, -010, 1e3, 1:30, 0x10]", tmp_path) == {"a": [70, 89, -10, 1000, "1:30", 16]}


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("map:\n  ####\n  S..G\n", 2),
        ("map:\n  S..G\n  #..#\n", 3),
        ("map: |\n  S..G\n#..#\n", 3),
        ("map: ##.#/S..G\n", 1),
    ],
)
def test_a_row_that_yaml_takes_for_a_comment_is_named(tmp_path, text, line):
    with pytest.raises(rlkit.BadInput, match=f"line {line}: this row begins with #"):
        read(text, tmp_path)


def test_comments_stay_comments(tmp_path):
    text = "######\n# my maze\nmap: | # drawn by me\n  #..#\n  S..G\n# the end\nseed: 1 #2\n"
    assert read(text, tmp_path) == {"map": "#..#\nS..G\n", "seed": 1}


def test_a_track_is_read_as_written(cli):
    points = "points: [[300, 320], [100, 320], [100, 070], [500, 070], [500, 320]]\n"
    Path("track.yaml").write_text(points)
    assert [100, 70] in rlkit.make("game", "game=racing", "game.track=track.yaml").track
    Path("track.yaml").write_text(f"{points}width: 100\n")
    assert "'width'" in cli("game=racing", "game.track=track.yaml").err


def test_a_subclass_may_set_a_default_and_an_object_loses_no_attribute():
    class Misere(type(rlkit.make("game", "game=nim"))):
        misere = True

    class Homemade(rlkit.Reward):
        def __init__(self, cost=1):
            self.cost = cost

    assert rlkit.make("game", game=Misere).misere and rlkit.make("reward", reward=Homemade()).cost == 1
    with pytest.raises(rlkit.BadInput, match="'cost' is no setting of Homemade"):
        rlkit.make("reward", reward=Homemade(2))
