"""What the README and the docs tell a user to type."""

import importlib
import json
import re
import runpy
import shlex

import msgpack
import pytest

import defilade
from defilade.arena.rules.modes import Mode
from defilade.experiments.user_code.bots import load_bot
from defilade.planner.profiles.settings import SETTINGS
from defilade.planner.service.handler import Handler
from defilade.planner.terms.terms import TermSet
from defilade.planner.terms.weight_inputs import WEIGHT_INPUTS
from defilade.playing import play
from defilade.plugins.plugin import load_plugin, read_plugin
from tests.support import ROOT, arena, built_in

README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
QUICK = re.findall(r"^defilade ((?:inspect|plan|profile|match) .*)", README, re.MULTILINE)
SNIPPETS = re.findall(r"```python\n(.*?)```", README, re.DOTALL)
MANUAL = "".join(page.read_text(encoding="utf-8") for page in PAGES)
BENCHMARKS = set(re.findall(r"python -m (benchmarks[\w.]+)", MANUAL))


def plays_until_armed(monkeypatch, execute):
    """Runs a script whose `defilade.play` is pointed at an arena of our own."""
    with arena(built_in(), Mode.DUEL, speed=20) as server:
        until = lambda: server.game.tally["pickups"] >= 2  # noqa: E731
        options = {"server": f"127.0.0.1:{server.port}", "maps": ["DM-Cloisters"], "until": until}
        monkeypatch.setattr(defilade, "play", lambda *bots, **_: play(*bots, **options))
        execute()
        return until()


@pytest.mark.parametrize("command", QUICK)
def test_quick_command_of_the_readme(run, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    shorter = ["--minutes", 0.1, "--pairs", 1, "--workers", 1] if "match" in command else []
    words = shlex.split(command.partition(">")[0].replace("--pairs 10", ""), comments=True)
    code, out, _ = run(*words, *shorter)
    assert (code, bool(out)) == (0, True)


@pytest.mark.usefixtures("own_cache")
@pytest.mark.parametrize("snippet", SNIPPETS, ids=range(len(SNIPPETS)))
def test_python_of_the_readme(monkeypatch, capsys, snippet):
    played = plays_until_armed(monkeypatch, lambda: exec(snippet, {}))
    assert played if "defilade.play" in snippet else "DM-Cloisters." in capsys.readouterr().out


@pytest.mark.usefixtures("own_cache")
@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.py")), ids=lambda p: p.name)
def test_example_is_a_plugin_and_plays_if_it_is_a_bot(monkeypatch, path):
    if path.name == "flag_runner.py":  # `test_tutorial.py` plays it.
        assert load_bot(path).name == "FlagRunner"
    elif path.name in ("escort.py", "squad.py"):  # Tests of squads and assaults play them.
        assert load_bot(path).name in ("Escort", "Raider")
    elif path.name == "train.py":  # It needs PyTorch, which the tests do not install.
        compile(path.read_text(), path, "exec")
    elif "(defilade.Bot)" in path.read_text():
        assert len(path.read_text().splitlines()) < 25
        assert plays_until_armed(monkeypatch, lambda: runpy.run_path(path, run_name="__main__"))
    else:
        plugin = load_plugin(read_plugin(path))
        planner = defilade.Planner(built_in(), plugin.profiles[0], plugin.terms)
        assert planner.plan(defilade.BotState("PathNode1"), ["PathNode40"]).found


@pytest.mark.parametrize("name", [*TermSet(()).names, *WEIGHT_INPUTS, *SETTINGS])
def test_every_term_input_and_setting_is_in_a_table_of_the_manual(name):
    page = (ROOT / "docs" / "profiles.md").read_text(encoding="utf-8")
    assert re.search(rf"^\| [^|]*`{name}`", page, re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
    assert page.name in README or page.name == "README.md"


@pytest.mark.parametrize("module", sorted(BENCHMARKS))
def test_benchmark_that_the_manual_names_starts(monkeypatch, capsys, module):
    monkeypatch.setattr("sys.argv", [module, "--help"])
    with pytest.raises(SystemExit, match="0"):
        importlib.import_module(module).main()
    assert "usage:" in capsys.readouterr().out


@pytest.mark.parametrize("page", ["README.md", "docs/pogamut.md"])
def test_page_gives_the_present_version(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    assert re.findall(r"version[ >](0\.\d+\.\d+)", text) == [defilade.__version__]


def test_wire_page_shows_the_services_whole_reply():
    page = (ROOT / "docs" / "wire-protocol.md").read_text(encoding="utf-8")
    request, shown, _ = map(json.loads, re.findall(r"```json\n(.*?)```", page, re.DOTALL))
    reply = msgpack.unpackb(Handler([built_in()]).answer(msgpack.packb(request)))
    assert json.loads(json.dumps(reply), parse_float=lambda text: round(float(text), 2)) == shown
