from rlkit import Array, Learner, View, compiled


@compiled
class Rule(Learner[None]):
    """Baseline: plays the game's own rule of thumb."""

    name = "rule"
    trains = False
    needs = {"rule": "a rule of thumb"}

    def values(self, memory: None, view: View, out: Array) -> None:
        move = self.game.rule(view.state)
        for place in range(len(out)):
            out[place] = view.moves[place] == move
