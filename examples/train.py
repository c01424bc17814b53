"""Trains a duellist with Stable-Baselines3, and plays it against its untrained self.

pip install sb3-contrib
python examples/train.py
"""

import sys
from functools import cache

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv

import defilade

torch.set_num_threads(1)  # The games need the cores more than so small a network does.
load = cache(MaskablePPO.load)


class Trained(defilade.PolicyBot):
    file = "trained.zip"

    def decide(self, observation, mask):
        torch.manual_seed(self.random.getrandbits(32))  # So that one seed gives one match.
        return load(self.file).predict(observation, action_masks=mask)[0]


class Untrained(Trained):
    file = "untrained.zip"


def damage_and_kills(game, name, events):
    """Damage comes far more often than a kill, so it teaches sooner than the score would."""
    points = {"damage": lambda event: event.amount / 100, "kill": lambda event: 0.5}
    blows = [event for event in events if event.kind in points]
    return sum(points[blow.kind](blow) * (-1 if blow.target == name else 1) for blow in blows)


def duel():
    options = {"map": "DM-Cloisters", "minutes": 2, "reward": damage_and_kills}
    return gymnasium.make("defilade.env:Defilade-v0", **options)


if __name__ == "__main__":
    games = make_vec_env(duel, n_envs=4, seed=0, vec_env_cls=SubprocVecEnv)
    model = MaskablePPO(
        "MlpPolicy", games, n_steps=512, batch_size=256, gamma=0.97, seed=0, verbose=1
    )
    model.save(Untrained.file)
    model.learn(int(sys.argv[1]) if len(sys.argv) > 1 else 150_000)
    model.save(Trained.file)
    games.close()
    bots = {"a_bot": f"{__file__}:Trained", "b_bot": f"{__file__}:Untrained"}
    print(defilade.match("DM-Cloisters", mode="duel", minutes=3, pairs=15, **bots))
