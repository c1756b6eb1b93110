"""One seed's training to the end of its budget, with the grades on the way and the final one."""

import functools
import math
from typing import Any

import numpy as np

from rlkit.compiler.choice import repeating
from rlkit.compiler.marks import is_compiled
from rlkit.config.defaults import main_config
from rlkit.config.players import ROLES
from rlkit.config.setup import Setup
from rlkit.contracts.game_tools import is_fast
from rlkit.contracts.learner import Learner
from rlkit.contracts.reward import Reward
from rlkit.grading.grader import COLLECTED, Grade, Grader, Metrics
from rlkit.grading.intervals import of_batches
from rlkit.grading.ladder import Ladder
from rlkit.grading.sampled import BATCHES, Size
from rlkit.grading.solver import meets, model_of
from rlkit.grading.true_values import true_values
from rlkit.play.agent import Agent
from rlkit.play.match import Duel
from rlkit.storage.tree import refuse_nan
from rlkit.training.loop_state import NEVER
from rlkit.training.players import examined, player, with_search
from rlkit.training.session import Session

SEARCHED_GAMES = {True: Size(200, 4000, 20), False: Size(20)}  # by whether the other player searches at machine speed
SEARCHED_STEPS = 1000  # of a sample, if the agent searches
SEARCHED_POSITIONS = 10_000  # in a larger game, a searcher is not asked about every position
TEN_PER_DECADE = (100, 125, 160, 200, 250, 320, 400, 500, 640, 800, 1000)


@functools.lru_cache(1024)
def point_after(steps: int, every: int | None) -> int:
    """The next step count to grade at. It depends on neither the budget nor the clock."""
    if every:
        return (steps // every + 1) * every
    decade: int = 10 ** max(len(str(steps)) - 3, 0)
    points = TEN_PER_DECADE[:: 2 if steps < 10_000 else 1]  # so early, a point takes longer than the training
    return next(point * decade for point in points if point * decade > steps)


def sample_size(setup: Setup) -> Size:
    return Size(setup.settings.grade_episodes, setup.settings.grade_steps)


class GradedSession(Session):
    @functools.cached_property
    def grader(self) -> Grader:
        steps, every = self.settings.steps or 10_000, self.settings.evaluate_every
        points = steps // every if every else 0 if every == 0 else int(8 * math.log10(steps) - 18)
        with repeating(points * self.agent.learner.trains):
            return self._grader_of(examined(self.agent, self.setup, self.seed))

    def _grader_of(self, agent: Agent) -> Grader:
        rival, game = self.setup.player("rival"), agent.learner.game
        ladder = Ladder(agent, rival, self.seed, self._is_quick(game, rival)) if self.setup.has_ladder else None
        grader = Grader(agent, self.seed, ladder)
        if grader.exact and self._predicts_scores(agent.learner) and (model := model_of(game)):
            grader.truth = true_values(model, self.settings.gamma)
        return grader

    def _predicts_scores(self, learner: Learner[Any]) -> bool:
        """With a shaped reward, a fixed opponent or another exam, it learns other values than the true ones."""
        is_other = self._is_shaped or isinstance(self.match, Duel) or self.settings.grade_on
        return learner.trains and learner.has_values and not is_other

    @property
    def _is_shaped(self) -> bool:
        return self.setup.classes["reward"].reward is not Reward.reward

    def _is_quick(self, game: Any, learner: Any) -> bool:
        return bool(self.setup.mode) and is_fast(game) and is_compiled(learner)

    def prepare(self) -> None:
        if self.loop.steps == 0 and (model := model_of(self.loop.game)):
            self.rows.resize(model.positions + 2)  # as a rule, the table then never has to grow

    def change(self, key: str, value: float | None) -> None:
        super().change(key, value)
        vars(self).pop("grader", None)

    def work(self) -> bool:
        """Do the next short piece of work. False once training is complete."""
        settings, steps, (point, episode) = self.settings, self.loop.steps, self._next_point()
        if (steps >= point or self.loop.episodes >= episode) and self.agent.learner.trains:
            self._extend_curve()
            return True
        if self._is_complete():
            return False
        budget, episodes = (NEVER if total is None else total for total in (settings.steps, settings.episodes))
        end = budget if steps < budget else min(settings.overtime, point_after(steps, None))
        self.train_briefly(
            end, episodes, point if steps < point else NEVER, episode if self.loop.episodes < episode else NEVER
        )
        return True

    def _next_point(self) -> tuple[int, int]:
        """The steps and the episodes at either of which the curve gets its next point."""
        every, by_episodes = self.settings.evaluate_every, self.settings.evaluate_episodes
        if by_episodes:
            return NEVER, point_after(int(self.curve[-1]["episodes"]), by_episodes) if self.curve else 0
        return NEVER if every == 0 else point_after(int(self.curve[-1]["steps"]), every) if self.curve else 0, NEVER

    def _is_complete(self) -> bool:
        """The budget is spent, and any overtime too unless the goal has been met."""
        settings, steps = self.settings, self.loop.steps
        if all(total is None or done < total for done, total in self._totals()):
            return False
        if steps >= settings.overtime or settings.episodes is not None:
            return True
        if steps not in (settings.steps, point_after(steps - 1, None)) or not self.grader.goal:
            return False  # it is asked at the same steps, whatever the curve's points are
        return meets(self.grader.goal, self.grader.glance(sample_size(self.setup))) is not False

    def _totals(self) -> list[tuple[int, int | None]]:
        return [(self.loop.steps, self.settings.steps), (self.loop.episodes, self.settings.episodes)]

    def _point(self, metrics: Metrics) -> Metrics:
        loop = self.loop
        point: Metrics = {"steps": loop.steps, "episodes": loop.episodes, **metrics}
        if self._has_own_score:
            episodes = loop.episodes - self.graded_episodes
            point["training_return"] = (loop.score_sum - self.graded_score) / episodes if episodes else None
        return point

    @property
    def _has_own_score(self) -> bool:
        return self.loop.game.players == 1 or isinstance(self.match, Duel)

    def _extend_curve(self) -> None:
        if self.loop.steps >= 100_000:  # earlier, the end of the run is near enough
            refuse_nan(self.agent.memory, self.agent.index.size)
        point = self._point(self.grader.glance(sample_size(self.setup)))
        with self.lock:
            self.curve.append(point)
            self.graded_episodes, self.graded_score = self.loop.episodes, self.loop.score_sum

    def share_done(self) -> float:
        return min(1.0, max(done / (total or math.inf) for done, total in self._totals()))

    def _add_games(self, grader: Grader, grade: Grade) -> None:
        """Against the opponent, and against the rival unless an exact grade has the usual one already."""
        game, is_usual = grader.agent.learner.game, self.settings.rival == main_config()["rival"]
        for role in ROLES[: 1 if is_usual and grade.metrics["exact"] else 2]:
            if other := player(self.setup, role, game, self.seed):
                searches, is_quick = other.learner.searches, self._is_quick(game, other.learner)
                searches |= bool(self.setup.classes["search"]) and not grade.metrics["exact"]
                size, model = SEARCHED_GAMES[is_quick] if searches else sample_size(self.setup), model_of(game)
                size = size._replace(episodes=min(size.episodes, self.settings.grade_episodes))
                may_ask_all = not searches or bool(is_quick and model and model.positions <= SEARCHED_POSITIONS)
                grader.add_games(grade, self.setup.label(role), other, size, may_ask_all)

    def _grade(self) -> Grade:
        grader, size = self.grader, sample_size(self.setup)
        if self.setup.classes["search"]:
            grader = self._grader_of(with_search(grader.agent, self.setup, self.seed))
            size = size._replace(steps=size.steps and min(size.steps, SEARCHED_STEPS))
        grade, log = grader.measure(size, full=True), self.loop.logged()
        self._add_games(grader, grade)
        if self._is_shaped and self.agent.learner.trains and COLLECTED not in grade.metrics:
            grader.add_collected(grade, self.match.reward, size._replace(steps=size.steps and size.steps // 3 + 1))
        if len(log) and self._has_own_score:
            recent = log[-max(1, len(log) // 5) :]
            firsts = np.unique(np.linspace(0, len(recent), BATCHES, endpoint=False).astype(int))

            def late(means: list[float]) -> dict[str, float]:
                own = {"return": means[1], "length": means[0], **self.loop.game.metrics(means[2:])}
                return {f"training_{name}": value for name, value in own.items()}

            found = of_batches(np.diff(firsts, append=len(recent)), np.add.reduceat(recent, firsts), late)
            grade.metrics.update({name: each.mean for name, each in found.items()})
            block = self.settings.log_block
            grade.samples.update({name: each._replace(episodes=len(recent) * block) for name, each in found.items()})
        return grade

    def result(self) -> dict[str, Any]:
        """The final grade, the whole curve, and the episodes that were logged."""
        refuse_nan(self.agent.memory, self.agent.index.size)
        loop, grade = self.loop, self._grade()
        unsearched = self.grader.glance(sample_size(self.setup)) if self.setup.classes["search"] else grade.point()
        last, curve = self._point(unsearched), self.curve
        if curve and curve[-1]["steps"] == loop.steps:
            last, curve = last | {name: curve[-1][name] for name in last.keys() & {"training_return"}}, curve[:-1]
        curve, log = [*curve, last], loop.logged()
        met_at = (point["steps"] * self.agent.learner.trains for point in curve if meets(self.grader.goal, point))
        block = self.settings.log_block
        samples = {
            name: {"episodes": each.episodes, "low": each.low, "high": each.high}
            for name, each in grade.samples.items()
        }
        return {
            "run": {
                "seed": self.seed,
                "steps": loop.steps,
                "episodes": loop.episodes,
                "train_seconds": self.seconds,
                "states": self.agent.index.size - 1,
                "goal_steps": next(met_at, None),
                "metrics": grade.metrics,
                **({"goal": self.grader.goal} if self.setup.draws_once else {}),
                **({"steered": self.steering} if self.steering else {}),
                **({"by_seat": grade.by_seat} if grade.by_seat else {}),
                **({"samples": samples} if samples else {}),
                **({"ladder": [rung._asdict() for rung in grade.rungs]} if grade.rungs else {}),
                **({"sampled_because": grade.obstacle} if grade.obstacle else {}),
            },
            "compiled": self.was_compiled or (self.setup.mode is True and self.setup.is_fast),
            "curves": curve,
            "episodes": [
                {"episode": number * block, "length": row[0] if block > 1 else int(row[0]), "return": row[1]}
                | loop.game.metrics(row[2:])
                for number, row in enumerate(log.tolist(), 1)
            ],
        }
