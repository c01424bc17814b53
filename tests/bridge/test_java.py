import shutil
import subprocess
import sys
import zipfile

from tests.support import ROOT, SAMPLES, needs_program


@needs_program("mvn", "Java and Maven")
def test_java_builds_and_passes_its_tests_against_the_real_service(tmp_path, service):
    """`service` has compiled the planner, so that the one that Java starts is up at once."""
    project = shutil.copytree(
        ROOT / "bridge" / "pogamut", tmp_path / "java", ignore=shutil.ignore_patterns("target")
    )
    settings = [f"-Ddefilade.python={sys.executable}", f"-Ddefilade.samples={SAMPLES}"]
    command = [shutil.which("mvn"), "--batch-mode", "--no-transfer-progress", *settings, "package"]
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


def test_adapter_needs_no_upd_and_bars_no_link_for_its_spots_translocator_flag():
    """Some servers send no `UPD`. JumpSpot.uc applies `OnlyTranslocator` to forced links alone."""
    sources = (ROOT / "bridge" / "pogamut" / "adapter" / "src" / "main").rglob("*.java")
    # Turns are ended only in the arena, which always sends it.
    code = "".join(path.read_text(encoding="utf-8") for path in sources if path.stem != "TurnEnds")
    assert "EndMessage.class" in code
    assert "LocationUpdate" not in code
    assert "isOnlyTranslocator" not in code
