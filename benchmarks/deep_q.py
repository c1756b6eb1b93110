"""`qnet` with its defaults on four Gymnasium tasks, against Stable-Baselines3's DQN if that is installed.

python benchmarks/deep_q.py [TASK …]
"""

import importlib.util
import statistics
import sys
import time

from measuring import Command, on_one_core

SEEDS = 5
GOALS = {"CartPole-v1": 475, "Acrobot-v1": -90, "MountainCar-v0": -120, "LunarLander-v3": 200}
ZOO_NAMES = (
    "learning_rate", "batch_size", "buffer_size", "learning_starts", "gamma", "target_update_interval", "train_freq",
    "gradient_steps", "exploration_fraction", "exploration_final_eps",
)  # fmt: skip
ZOO = {  # RL Zoo's steps and settings; its nets have two layers of 256
    "CartPole-v1": (50_000, (2.3e-3, 64, 100_000, 1000, 0.99, 10, 256, 128, 0.16, 0.04)),
    "Acrobot-v1": (100_000, (6.3e-4, 128, 50_000, 0, 0.99, 250, 4, -1, 0.12, 0.1)),
    "MountainCar-v0": (120_000, (4e-3, 128, 10_000, 1000, 0.98, 600, 16, 8, 0.2, 0.07)),
    "LunarLander-v3": (100_000, (6.3e-4, 128, 50_000, 0, 0.99, 250, 4, -1, 0.12, 0.1)),
}


def their_training(task):
    """The CPU seconds of one seed's training alone, and its mean return."""
    import torch
    from stable_baselines3 import DQN
    from stable_baselines3.common.evaluation import evaluate_policy

    torch.set_num_threads(1)
    steps, settings = ZOO[task]
    model = DQN("MlpPolicy", task, policy_kwargs={"net_arch": [256, 256]}, seed=0, **dict(zip(ZOO_NAMES, settings)))
    began = time.process_time()
    model.learn(steps)
    return time.process_time() - began, evaluate_policy(model, model.get_env(), 30)[0]


def main():
    on_one_core()
    for task in sys.argv[1:] or GOALS:
        words = f"game=gym game.id={task} learner=qnet"
        Command(f"{words} steps=10 grade_episodes=1")  # fills the cache of machine code
        commands = [Command(f"{words} seed={seed}") for seed in range(SEEDS)]
        returns = sorted(round(command.runs[0]["metrics"]["return"]) for command in commands)
        seconds = statistics.median(command.seconds for command in commands)
        print(f"{task}: median {returns[SEEDS // 2]} of {returns}, goal {GOALS[task]}; {seconds:.1f} s", flush=True)
        if importlib.util.find_spec("stable_baselines3"):
            theirs, score = their_training(task)
            print(f"  DQN: {score:.0f} after {theirs:.0f} s. Ratio {seconds / theirs:.2f}, target ≤ 0.5", flush=True)


if __name__ == "__main__":
    main()
