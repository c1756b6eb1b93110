"""A user's game and learner in plain Python, for one of the saved runs."""

import rlkit


class Ledger(rlkit.Game):
    """Its observation does not fit 64 bits, so its keys are hashes."""

    move_count = 2
    observation = (rlkit.Number("sum", 0, 2**40), rlkit.Number("turn", 0, 2**40), rlkit.Number("half", 0, 9, "real"))

    def start(self, rng):
        return {"sum": 0, "turn": 0}

    def step(self, state, move, rng):
        after = {"sum": state["sum"] + move * 2**30, "turn": state["turn"] + 1}
        return after, float(move == state["turn"] % 2), after["turn"] == 4

    def observe(self, state):
        return state["sum"], state["turn"], state["turn"] / 2

    def parse(self, text):
        return {"sum": 0, "turn": int(text)}


class Notebook(rlkit.Learner):
    def new_memory(self, rng):
        return {"values": {}, "moves": [], "seen": set()}

    def values(self, memory, view, out):
        out[:] = [memory["values"].get((view.rows[0], int(move)), 0.0) for move in view.moves]

    def learn(self, memory, step):
        later = [memory["values"].get((step.after.rows[0], int(move)), 0.0) for move in step.after.moves]
        memory["values"][step.before.rows[0], step.move] = step.reward + step.discount * max(later, default=0)
        memory["moves"][:] = [*memory["moves"][-3:], step.move]
        memory["seen"].add(step.before.rows[0])
