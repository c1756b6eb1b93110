"""The report of one run."""

import logging
from typing import Any

from rlkit.display.legends import shaped_reward, value_legend
from rlkit.display.meanings import Meanings
from rlkit.display.move_values import noun_of
from rlkit.display.playback import STORED_STEPS, Frame, frames, pace, usual_episodes
from rlkit.display.report.learned import learned, weight_table
from rlkit.display.report.observation_maps import observation_maps
from rlkit.display.report.pages import render
from rlkit.display.report.progress import Logs, axis_of, learning_chart, levels_of, progress_charts, random_grade
from rlkit.display.report.svg import reel
from rlkit.display.retraining import agent_after, early_point
from rlkit.display.verdict import verdict
from rlkit.errors import BadInput
from rlkit.grading.grader import VALUE_ERROR
from rlkit.runs.commands import reproducing
from rlkit.runs.run import Run, score_name
from rlkit.sweeps.statistics import goal_steps
from rlkit.training.players import examined, with_search

log = logging.getLogger("rlkit")


def _replays(run: Run) -> dict[str, list[Frame]]:
    agents, steps = {}, run.own["steps"]
    if steps and run.agent.learner.trains:
        point = early_point(run)
        agents[f"after {point:,} steps" if point else "before training"] = agent_after(run, point)
    last = (f"after {steps:,} steps" if steps else "without training") + ", with search" * bool(
        run.setup.classes["search"]
    )
    agents[last] = run.agent
    episodes, with_truth = usual_episodes(run.agent), run.metrics["exact"]
    agents = {title: examined(agent, run.setup, run.seed) for title, agent in agents.items()}
    agents[last] = with_search(agents[last], run.setup, run.seed)  # as it was graded
    return {title: list(frames(agent, 0, episodes, STORED_STEPS, with_truth)) for title, agent in agents.items()}


def _played(run: Run) -> dict[str, Any]:
    """The parts for which the game has to be played."""
    replays, players = _replays(run), run.setup.game.players
    shown = learned(agent := examined(run.agent, run.setup, run.seed), replays)
    has_truth = any(frame.values.has_truth for each in replays.values() for frame in each)
    return {
        "reels": {title.capitalize(): reel(each, pace(each[0].picture, players)) for title, each in replays.items()},
        "learned": shown,
        "legend": value_legend(agent, has_truth, shaped_reward(run)),
        "weights": weight_table(run.agent),
        "maps": [] if shown.charts else observation_maps(agent),
    }


def _logs(run: Run) -> Logs:
    label, steps = run.config["learner"]["name"], goal_steps(run.runs)[0] if run.config["evaluate_every"] != 0 else None
    return Logs({label: run.curves}, {label: run.episodes}, {label: steps})


def run_page(run: Run) -> str:
    by_chance, played, unplayable = {}, dict[str, Any](reels={}, learned=None, weights=None, maps=[]), ""
    try:
        by_chance = random_grade(run)
        played = _played(run)
    except BadInput as error:  # it would have to run code that the saved run names
        unplayable = str(error)
        log.warning(f"The report has no replay. {error}")
    errors = [] if run.result.get("states_look_alike") else [VALUE_ERROR]
    metrics = dict.fromkeys([*run.result["goal"], score_name(run.result), "return", *errors])
    return render(
        "run.html",
        verdict=verdict(run),
        charts=progress_charts(
            metrics, _logs(run), levels_of(run, by_chance), axis_of(run.config), Meanings(run.result).__getitem__
        ),
        unplayable=unplayable,
        seed=run.seed,
        searches=bool(run.setup.classes["search"]),
        noun=noun_of(run.setup.unbound("learner")),
        command=reproducing(run.setup),
        **played,
    )


def run_card(run: Run) -> str:
    """The verdict and one curve. It plays nothing, so it is quick."""
    logs, metric = _logs(run), Meanings(run.result)[score_name(run.result)]
    chart = learning_chart(metric, logs.curves, levels_of(run, {}), axis_of(run.config), logs.goal_steps)
    return render("card.html", verdict=verdict(run), chart=chart)
