"""The usual ways of doing what rlkit does. Each returns a rate per second."""

import numpy as np
from measuring import timed_rate


def openspiel_q_learning(name="tic_tac_toe", steps=50_000):
    from open_spiel.python import rl_environment, rl_tools
    from open_spiel.python.algorithms.tabular_qlearner import QLearner

    environment = rl_environment.Environment(name)
    moves, epsilon = environment.action_spec()["num_actions"], rl_tools.ConstantSchedule(0.1)
    agents = [QLearner(seat, moves, epsilon_schedule=epsilon) for seat in range(environment.num_players)]

    def work():
        done = 0
        while done < steps:
            moment = environment.reset()
            while not moment.last():
                moment = environment.step([agents[moment.observations["current_player"]].step(moment).action])
                done += 1
            for agent in agents:
                agent.step(moment)
        return done

    return timed_rate(work)


def numpy_q_learning(name, steps=50_000):
    import gymnasium

    environment, rng = gymnasium.make(name), np.random.default_rng(0)
    q = np.zeros((environment.observation_space.n, environment.action_space.n))

    def work():
        state, _ = environment.reset(seed=0)
        for _ in range(steps):
            action = environment.action_space.sample() if rng.random() < 0.1 else int(np.argmax(q[state]))
            after, reward, terminated, truncated, _ = environment.step(action)
            q[state, action] += 0.2 * (reward + 0.99 * (not terminated) * np.max(q[after]) - q[state, action])
            state = environment.reset()[0] if terminated or truncated else after
        return steps

    return timed_rate(work)


def bare_environment(name, steps=200_000):
    import gymnasium

    environment = gymnasium.make(name)
    actions = np.random.default_rng(0).integers(environment.action_space.n, size=steps).tolist()

    def work():
        environment.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = environment.step(action)
            if terminated or truncated:
                environment.reset()
        return steps

    return timed_rate(work)


def torch_updates(updates=3000):
    """A 6-64-5 net, batches of 32, a target net, the Huber loss and Adam."""
    import torch

    torch.set_num_threads(1)
    net, target = (torch.nn.Sequential(torch.nn.Linear(6, 64), torch.nn.ReLU(), torch.nn.Linear(64, 5)) for _ in "12")
    optimiser = torch.optim.Adam(net.parameters(), 0.003)
    before, after, moves, rewards = (
        torch.rand(50_000, 6),
        torch.rand(50_000, 6),
        torch.randint(5, (50_000, 1)),
        torch.rand(50_000),
    )

    def work():
        for _ in range(updates):
            batch = torch.randint(50_000, (32,))
            with torch.no_grad():
                wanted = rewards[batch] + 0.95 * target(after[batch]).amax(1)
            loss = torch.nn.functional.huber_loss(net(before[batch]).gather(1, moves[batch])[:, 0], wanted)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        return updates

    return timed_rate(work)
