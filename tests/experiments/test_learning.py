"""The environments, by their libraries' own checks, and a policy as a bot."""

import gc
import subprocess
import sys
import weakref

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import defilade
from defilade import DefiladeError, Participant
from defilade.env import GOALS, OBSERVATION_NAMES, TARGETS, WEIGHTS
from defilade.experiments.learning.observation import GROUPS
from tests.support import ROOT, built_in, drawn_map, needs_shared, real_level

ONE_SIDED = ("extraction", "assault")
ID = "defilade.env:Defilade-v0"
ROUGHINERY = pytest.param(lambda: real_level("DM-1on1-Roughinery-FPS"), marks=needs_shared)
WORLDS = pytest.mark.parametrize("load", [built_in, ROUGHINERY], ids=["own", "real"])
MODES = ["team", "duel", "ctf", "extraction", "assault"]


@pytest.mark.filterwarnings("error")
@WORLDS
@pytest.mark.parametrize(
    "options", [{"mode": mode} for mode in MODES] + [{"actions": "weights"}], ids=str
)
def test_the_libraries_checks_pass_with_no_warning(load, options):
    options = {"minutes": None if options.get("mode") in ONE_SIDED else 0.2, **options}
    parallel_api_test(defilade.parallel_env(load(), **options), num_cycles=200)
    parallel_seed_test(lambda: defilade.parallel_env(load(), **options), num_cycles=10)
    check_env(gymnasium.make(ID, map=load(), **options).unwrapped)


def corridor():
    """The wall hides C from A."""
    return drawn_map("A...B...H\n.###.....\n.#C......", "A-B-H-C", {"H": "XPickups.HealthPack"})


class Dummy(defilade.Bot):
    def think(self):
        """It stands."""


def staged(enemy_at, **learner):
    red, blue = (
        Participant("learner", "A", facing="B", **learner),
        Participant(Dummy, enemy_at, facing=180),
    )
    env = gymnasium.make(
        ID, map=corridor(), red=[red], blue=[blue], minutes=0.2, render_mode="rgb_array"
    )
    observation, info = env.reset(seed=0)
    return env, dict(zip(OBSERVATION_NAMES, observation.tolist(), strict=True)), info["action_mask"]


def test_the_observation_is_what_the_docs_say():
    _, seen, (goals, _, targets) = staged("B", health=50)
    expected = {
        "self.health": 50 / 200,
        "self.ammo": 100 / 200,
        "self.in_view": 1,
        "enemy_1.visible": 1,
        "enemy_1.ahead": 1,
        "enemy_1.distance": 880 / 4000,
        "enemy_1.faces_bot": 1,
        "enemy_2.exists": 0,
        "to_health.seconds": 4 / 15,
        "to_health.visibility": corridor().scores["visibility"][3],
        "to_armor.exists": 0,
    }
    assert {name: seen[name] for name in expected} == pytest.approx(expected, abs=0.01)
    assert [goals[GOALS.index(name)] for name in ("keep", "health", "armor")] == [1, 1, 0]
    assert [targets[TARGETS.index(name)] for name in ("enemy_1", "enemy_2")] == [1, 0]


def test_an_unseen_enemy_leaves_no_trace_in_the_observation():
    assert staged("C")[1] == staged((700, 440, 44))[1]
    assert not any(value for name, value in staged("C")[1].items() if "enemy_1" in name)


def test_the_manual_lists_every_number_and_choice():
    page = (ROOT / "docs" / "learning.md").read_text(encoding="utf-8")
    names = {name for group in GROUPS.values() for name in group} | {*GOALS, *TARGETS, *WEIGHTS}
    assert [name for name in names - {"enemy_2"} if f"`{name}`" not in page] == []
    assert f"{len(OBSERVATION_NAMES)} numbers" in page


def test_a_masked_action_changes_nothing():
    def after(action):
        env, *_ = staged("B", health=50)
        env.step([GOALS.index("health"), 1, 0])
        return [env.step(action)[0].tolist() for _ in range(4)]

    assert after([GOALS.index("armor"), 1, TARGETS.index("enemy_3")]) == after([0, 1, 0])


def test_a_kill_is_a_reward_and_the_time_limit_truncates():
    env, *_ = staged("B", weapons=["ShockRifle"], skill=7)
    steps = [env.step([0, 0, 0])]
    while not any(steps[-1][2:4]):
        steps.append(env.step([0, 0, 0]))
    assert sum(step[1] for step in steps) == env.unwrapped.simulation.score[0] > 0
    assert (steps[-1][2:4], len(steps)) == ((False, True), 26)  # 13.2 s, less the reset's step.
    with pytest.raises(DefiladeError, match="reset"):
        env.step([0, 0, 0])


def test_the_death_of_a_learner_with_one_life_terminates_it_alone():
    doomed = Participant("learner", "A", health=1, respawns=False)
    red = [doomed, Participant("learner", "C")]
    killer = Participant("stock", "B", facing="A", skill=7)
    env = defilade.parallel_env(corridor(), red=red, blue=[killer], reward=lambda *_: 7)
    env.reset(seed=0)
    while "red_0" in env.agents:
        observations, rewards, terminated, truncated, _ = env.step({})
    assert (terminated, env.agents) == ({"red_0": True, "red_1": False}, ["red_1"])
    assert (observations["red_0"].any(), any(truncated.values())) == (False, False)
    assert rewards == {"red_0": 7, "red_1": 7}


def test_a_learner_that_heads_for_the_objective_gets_out():
    env, total = gymnasium.make(ID, mode="extraction"), 0
    for seed in range(3):
        env.reset(seed=seed)
        while not any((step := env.step([GOALS.index("objective"), 2, 0]))[2:4]):
            pass
        total += step[1]
        assert step[2]
    assert total > 0


def policy(observation, mask):
    """Any fixed function of every number will do, since a small difference changes its choice."""
    rng = np.random.default_rng(np.frombuffer(observation.tobytes(), np.uint32))
    goal = rng.choice(np.flatnonzero(mask[: len(GOALS)])) if rng.random() < 0.3 else 0
    return [goal, rng.integers(4), 0]


class Trained(defilade.PolicyBot):
    def __init__(self):
        self.seen = []

    def decide(self, observation, mask):
        self.seen.append(observation)
        return policy(observation, mask)


def test_a_policy_bot_sees_exactly_what_it_saw_in_training():
    env = gymnasium.make(ID, map=built_in(), minutes=2).unwrapped
    trained_on, is_over = [env.reset(seed=6)[0]], False
    while not is_over:
        observation, _, *ends, _ = env.step(policy(trained_on[-1], env.action_masks()))
        trained_on.append(observation)
        is_over = any(ends)
    game = defilade.Simulation(
        built_in(), [bot := Trained()], ["stock"], mode="duel", minutes=2, seed=6
    )
    game.run()
    assert game.player(bot).deaths > 1
    assert np.array_equal(bot.seen, [each for each in trained_on if each.any()])


def test_a_policy_bot_plays_in_a_match():
    options = {"mode": "duel", "minutes": 1, "pairs": 3, "workers": 1, "progress": False}
    result = defilade.match(built_in(), a_bot=Trained, b_bot="stock", **options)
    assert [row["crash"] for row in result.rows] == [None] * 6
    assert sum(row["a_damage"] for row in result.rows) > 0


def test_weights_that_a_learner_sets_change_its_route():
    def stops(value):
        red = Participant("learner", "PathNode1", health=60)
        env = gymnasium.make(ID, red=[red], mode="extraction", actions="weights").unwrapped
        taken = 0
        for seed in range(4):
            env.reset(seed=seed)
            action = [value if name in ("health", "armor", "weapon") else -1 for name in WEIGHTS]
            env.step(action)
            taken += len(env.simulation.stepped.scorer.lineup.entrants[0].pilot.bot.route.stops)
        return taken

    assert stops(-1) == 0 < stops(1)


def test_render_shows_each_team_in_its_colour():
    picture = staged("B")[0].render()
    assert (picture.shape, picture.dtype) == ((512, 512, 3), np.uint8)
    red, blue = (
        np.argwhere((picture == color).all(axis=2)) for color in ((213, 94, 0), (0, 114, 178))
    )
    assert red[:, 1].max() < blue[:, 1].min()


def test_environments_run_side_by_side_in_processes():
    envs = gymnasium.make_vec(ID, 2, "async", {"context": "spawn"}, minutes=0.05)
    alone = gymnasium.make(ID, minutes=0.05).reset(seed=11)[0]
    assert np.array_equal(envs.reset(seed=10)[0][1], alone)
    ends = sum(envs.step(envs.action_space.sample())[3] for _ in range(8))
    envs.close()
    assert ends.tolist() == [1, 1]


def test_an_episodes_game_is_freed():
    env = gymnasium.make(ID).unwrapped
    env.reset(seed=0)
    game = weakref.ref(env.simulation.stepped.game)
    env.reset(seed=1)
    gc.collect()
    assert game() is None


@pytest.mark.parametrize("action", [[99, 0, 0], [0, 0], None, "go", [0.5, 0, 0]])
def test_an_action_outside_the_space_is_refused(action):
    with pytest.raises(DefiladeError, match="three whole numbers"):
        staged("B")[0].unwrapped.step(action)


@pytest.mark.parametrize(
    "options",
    [
        {"red": ["stock"], "blue": ["stock"]},
        {"blue": [Dummy()]},
        {"step_seconds": 0.3},
        {"minuts": 1},
        {"actions": "x"},
    ],
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(DefiladeError):
        defilade.parallel_env(**options)


def test_a_plain_install_needs_neither_library():
    script = """if True:
        import sys
        sys.modules["gymnasium"] = sys.modules["pettingzoo"] = None
        import defilade
        defilade.Simulation("DM-Cloisters", ["stock"]).step()
        defilade.PolicyBot
        defilade.parallel_env()
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr.strip().endswith("Install Defilade with its extra `rl`.")


@pytest.mark.parametrize("mode", ONE_SIDED)
def test_running_out_of_time_truncates_a_one_sided_episode(mode):
    env = gymnasium.make(ID, map=built_in(), mode=mode, red=["learner"], step_seconds=2)
    env.reset(seed=1)
    terminated = truncated = False
    while not (terminated or truncated):
        _, _, terminated, truncated, _ = env.step([0, 0, 1])
    assert env.unwrapped.simulation.player("red_0").is_alive
    assert (terminated, truncated) == (False, True)


def test_what_happens_before_the_first_decision_counts_in_the_first_reward():
    class Quitter(defilade.Bot):
        def think(self):
            self.respawn()

    blue = [Participant(Quitter, respawns=False)]
    env = gymnasium.make(ID, map=built_in(), blue=blue, step_seconds=2)
    env.reset(seed=1)
    assert env.step([0, 0, 0])[1:3] == (1, True)


@pytest.mark.parametrize("options", [{"skill": 99}, {"profile": "x"}, {"seed": 1}], ids=str)
def test_a_bad_option_is_refused_before_the_first_reset(options):
    with pytest.raises(DefiladeError):
        gymnasium.make(ID, **options)
