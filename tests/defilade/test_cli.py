import json
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import defilade
from defilade.cli import app
from tests.offline_analysis.formats import handshake_text, matrix_bytes
from tests.support import two_ways

PNG = b"\x89PNG"


@pytest.fixture
def tacmap(tmp_path):
    defilade.save_map(two_ways(), tmp_path / "test.tacmap")
    (tmp_path / "test.tacmap.old").write_text("keep me")
    return tmp_path / "test.tacmap"


def test_analyze_then_inspect(run, tmp_path):
    (tmp_path / "h").write_text(handshake_text(two_ways().graph))
    (tmp_path / "m").write_bytes(matrix_bytes(two_ways()))
    assert run("analyze", tmp_path / "m", tmp_path / "h", "-o", tmp_path / "out.tacmap")[0] == 0
    code, out, _ = run("inspect", tmp_path / "out.tacmap", "--json", "--plot", tmp_path / "a.png")
    counts = {"waypoints": 7, "links": 14, "usable_links": 14, "pickups": 0, "starts": 0}
    assert code == 0
    assert json.loads(out).items() >= {"name": "DM-Test", **counts}.items()
    assert (tmp_path / "a.png").read_bytes().startswith(PNG)
    assert "14 walk" in run("inspect", tmp_path / "out.tacmap")[1]


def test_plan_prints_and_draws_the_route(run, tacmap, tmp_path):
    question = ("plan", tacmap, "--from", "-5,440,44", "--to", "C", "--enemy", "X", "--health", 20)
    picture = tmp_path / "route.png"
    assert "DM-Test.E" in run(*question, "--profile", "cautious", "--plot", picture)[1]
    assert picture.read_bytes().startswith(PNG)
    reply = json.loads(run(*question, "--profile", "shortest", "--json")[1])
    assert (reply["ok"], reply["status"], reply["seconds"]) == (True, "found", 3)


@pytest.mark.parametrize(
    "goals", [["--to", "C", "-1,880,44", "F"], ["--to", "C", "--to", "D"], ["--to=C", "D"]]
)
def test_plan_takes_several_goals(run, tacmap, goals):
    reply = json.loads(run("plan", "--json", tacmap, *goals, "--from", "A")[1])
    assert reply["waypoints"][-1] == "DM-Test.D"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("inspect DM-Cloister", "Did you mean 'DM-Cloisters'"),
        ("inspect absent.tacmap", "Cannot read absent.tacmap"),
        ("inspect {map} --plot picture.doc", "must end in"),
        ("plan {map} --from A --to 1,2", "not a waypoint id or a position"),
        ("plan {map} --from A --to C --health -1", "`health` must be"),
        ("plan {map} --from A --to C --enemy 9000,0,0", "from every path"),
        ("analyze {map} -o {map}.old", "give --force"),
        ("inspect {map} --score danger", "it needs a GameBots recording"),
        ("inspect {map} --score snipe", "Did you mean 'sniping'"),
        ("serve {map} --bind 5770", "The form is tcp://"),
        ("bot --server localhost:x", "HOST:PORT"),
    ],
)
def test_mistake_exits_2_and_names_the_cause(run, tacmap, arguments, cause):
    code, out, errors = run(*(word.format(map=tacmap) for word in arguments.split()))
    assert (code, out) == (2, "")
    assert cause in errors


def test_demo_shows_a_real_difference_and_leaves_pictures_of_it(run, tmp_path):
    code, out, _ = run("demo", "--out", tmp_path)
    shortest, tactical = (
        int(line.split()[-2].replace(",", "")) for line in out.split("\n") if line.endswith(" uu")
    )
    assert code == 0
    assert tactical < shortest / 2
    assert (tmp_path / "routes.png").read_bytes().startswith(PNG)
    assert float(out.partition("95% interval ")[2].split()[0]) > 0
    for replay in (tmp_path / "cautious.html", tmp_path / "shortest.html"):
        assert replay.is_file()
        assert str(replay) in out.splitlines()[-1]


def test_help_imports_nothing_heavy():
    program = "import sys, defilade.cli; print({'numba', 'matplotlib', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"set()"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--to C --enemy X:Minigun --profile cautious --explain", "line_of_fire"),
        ("--to C --zone B:300", "DM-Test.E"),
        ("--to C --exclude B:50 --weapon Minigun --ammo 3 --has-flag", "DM-Test.E"),
        ("--to F --set budget=1", "partial"),
        ("--find cover --enemy X --seen-ago 1", "Places"),
        ("--intercept F --to D", "The bot can be at DM-Test.D"),
    ],
)
def test_plan_offers_the_whole_planner(run, tacmap, options, expected):
    code, out, _ = run("plan", tacmap, "--from", "A", *options.split())
    assert (code, expected in out) == (0, True)


@pytest.mark.parametrize("enemy", [(), ("--enemy", "X")])
def test_explanation_speaks_of_known_enemies_only_if_there_are_some(run, tacmap, enemy):
    out = run("plan", tacmap, "--from", "A", "--to", "C", "--explain", *enemy)[1]
    assert ("the known enemies deal" in out) == bool(enemy)
    assert out.count("intent") == 1


def test_plugin_brings_a_term_and_a_profile(run):
    plugin = Path(__file__).parents[2] / "examples" / "high_ground.py"
    question = ["plan", "DM-Cloisters", "--from", "PathNode1", "--to", "PlayerStart9", "--json"]
    out = run(*question, "--explain", "--plugin", plugin, "--profile", "mountaineer")[1]
    assert json.loads(out)["explanation"]["terms"]["low_ground"]["route"] > 0


@pytest.mark.parametrize("name", typer.main.get_command(app).commands)
def test_an_option_that_takes_one_value_is_refused_twice(run, name):
    options = typer.main.get_command(app).commands[name].params
    single = [o for o in options if o.param_type_name == "option" and not (o.multiple or o.is_flag)]
    for option in single:
        code, _, errors = run(name, option.opts[-1], "1", f"{option.opts[0]}=2")
        assert (code, errors) == (2, f"Error: {option.opts[0]} is given twice. Give it once.\n")
    assert single
