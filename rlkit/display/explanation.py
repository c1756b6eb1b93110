"""Further learning from a saved run, one step at a time, with the numbers taken from the real update."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rlkit.compiler.choice import compiling
from rlkit.config.registry import KINDS
from rlkit.contracts.learner import Step
from rlkit.display.figures import counted
from rlkit.display.formulas import listening, shortened
from rlkit.display.legends import sight
from rlkit.display.move_values import CHANCE, MoveValues, move_values
from rlkit.display.playback import Frame
from rlkit.play.match import Duel
from rlkit.runs.run import Run
from rlkit.storage.files import read_tree, reading
from rlkit.storage.folder import RunFolder
from rlkit.training.session import Session


class Explanation(NamedTuple):
    title: str
    frame: Frame
    lines: list[str]
    changed: bool  # whether any value has moved


def _why_midway(session: Session, is_fresh: bool) -> str:
    """For the first step that is shown of an episode."""
    settings, moves = session.settings, session.match.length
    if not is_fresh:
        return "Training was saved in the middle of this episode, and goes on from there." * bool(moves)
    if session.loop.has_restarted():
        return f"To practise rare positions, this episode starts from one met earlier (restarts={settings.restarts:g})."
    if settings.openings and moves:
        return f"For variety, an episode begins with up to {counted(settings.openings, 'random move')} (openings)."
    return "The opponent has made the first move." * bool(moves)


def _story(session: Session, rated: MoveValues, step: Step) -> list[str]:
    best = [each for each in rated.options if each.is_best]
    chosen = next(each for each in rated.options if each.move == step.move)
    if rated.noun == CHANCE:
        why = f"its policy gives this move a chance of {rated.amount(chosen.chance, 2)}"
    elif not chosen.chance:
        why = f"exploration, as it values {best[0].name} higher"
    else:
        why = "its best move" if len(best) == 1 else f"one of {len(best):,} moves that share the highest value"
    learner = session.agent.learner
    ending, looks_on = " The episode stops here." * step.last, learner.bootstraps or learner.has_policy
    if step.over:
        reason = learner.game.why_over(step.after.state, step.score)
        ending = f" The game is over{f': {reason}' * bool(reason)}.{' What follows counts as 0.' * looks_on}"
    lines = [f"It plays {chosen.name}: {why}.", f"The reward is {step.reward + 0.0:g}.{ending}"]
    reached, own, ends = step.result
    if isinstance(session.match, Duel) and not ends and learner.game.player(reached) != step.before.player:
        answer = f"The opponent answers and scores {own - step.score + 0.0:g}, which counts against it."
        lines.insert(1, f"That scores {own + 0.0:g}. {answer}")
    return lines + ["The other player moves next, and their gain is its loss: hence the minus."] * (
        step.discount < 0 and looks_on
    )


def _elsewhere(step: Step, cells: list[tuple[int, int, float, float]]) -> list[str]:
    count = sum(row not in step.before.rows for row, *_ in cells)
    return [f"That changes {counted(count, 'number')} in the table for positions met before this one."] * bool(count)


def explained_step(session: Session, is_first: bool = False) -> Explanation:
    agent, loop, is_fresh = session.agent, session.loop, not session.loop.playing
    with compiling(False):
        view = session.view()
        title = f"Step {loop.steps + 1:,}, in episode {loop.episodes + 1:,}"
        opening = [_why_midway(session, is_fresh) * (is_fresh or is_first), sight(agent, view.state)]
        picture, rated = loop.game.picture(view.state), move_values(agent, view, agent.values(view))
        with listening(agent.learner) as calls:
            step, values, new_values, cells = session.step()
    place = view.moves.tolist().index(step.move)
    now = move_values(agent, view, new_values)
    old, new = (each.amount(each.options[place].value, 3) for each in (rated, now))
    outcome = f"The {rated.noun} of {rated.options[place].name} here: {old} before, {new} after."
    pairs = np.array([*zip(values, new_values), *(cell[2:] for cell in cells)])
    lines = [
        *filter(None, opening),
        *_story(session, rated, step),
        *shortened(calls),
        *_elsewhere(step, cells),
        outcome,
    ]
    return Explanation(
        title, Frame(picture, rated, step.move), lines, not np.allclose(pairs[:, 0], pairs[:, 1], 1e-7, 1e-9)
    )


def explanations(run: Run) -> Iterator[Explanation]:
    assert run.folder, "only a saved run has all that is needed to go on"
    run.setup.require(*KINDS)
    session, file = Session(run.setup, run.seed), RunFolder(run.folder).agent_file(run.seed)
    with reading(file):
        session.restore(read_tree(file))
    yield explained_step(session, is_first=True)
    while True:
        yield explained_step(session)
