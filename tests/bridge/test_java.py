import json
import shutil
import subprocess
import sys
import zipfile

from tests.support import ROOT, SAMPLES, needs_program

JAVA = ROOT / "bridge" / "pogamut"


@needs_program("mvn", "Java and Maven")
def test_java_builds_from_a_copy_of_its_folder_and_passes_its_tests(tmp_path, service):
    """`service` has compiled the planner, so the service that Java starts is ready at once."""
    project = shutil.copytree(JAVA, tmp_path / "java", ignore=shutil.ignore_patterns("target"))
    python = f"-Ddefilade.python={sys.executable}"  # It only enables the tests against a service.
    command = [shutil.which("mvn"), "--batch-mode", "--no-transfer-progress", python, "package"]
    built = subprocess.run(command, cwd=project, capture_output=True, text=True, timeout=900)
    assert built.returncode == 0, built.stdout[-6000:]
    assert "Skipped: 0, Time elapsed" in built.stdout
    assert "[WARNING] Tests run" not in built.stdout, "A Java test was skipped."

    jars = list(project.glob("*/target/*.jar"))
    classes = [n for jar in jars for n in zipfile.ZipFile(jar).namelist() if n.endswith(".class")]
    assert "defilade/pogamut/Defilade.class" in classes
    assert all(name.startswith("defilade/") for name in classes), "A declaration was packaged."
    bundled = zipfile.ZipFile(project / "target" / "defilade-all.jar").namelist()
    assert {"defilade/pogamut/Launch.class", "org/zeromq/ZMQ.class"} <= set(bundled)
    assert not [name for name in bundled if name.startswith(("cz/", "javax/"))]


def test_java_client_is_tested_on_the_python_clients_samples():
    """Java has a copy, so that its folder builds alone. The copy's replies may have newer keys."""
    copy = JAVA / "client" / "src" / "test" / "resources" / "wire-samples.json"
    java, python = (json.loads(path.read_bytes()) for path in (copy, SAMPLES / "wire-1.json"))
    assert java["requests"] == python["requests"]
    for name, reply in python["replies"].items():
        assert java["replies"][name].items() >= reply.items()


def test_adapter_needs_no_upd_and_bars_no_link_for_its_spots_translocator_flag():
    """Some servers send no `UPD`. JumpSpot.uc applies `OnlyTranslocator` to forced links alone."""
    sources = (JAVA / "adapter" / "src" / "main").rglob("*.java")
    # `TurnEnds` runs only in the arena, which always sends `UPD`.
    code = "".join(path.read_text(encoding="utf-8") for path in sources if path.stem != "TurnEnds")
    assert "EndMessage.class" in code
    assert "LocationUpdate" not in code
    assert "isOnlyTranslocator" not in code
