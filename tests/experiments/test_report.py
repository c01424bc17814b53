"""The report, in a real browser."""

import shutil

from playwright.sync_api import sync_playwright

from tests.support import needs_program

NAME = "<img src=x onerror=alert(1)> $\\x$ & 'co'"


@needs_program("chromium", "Chromium")
def test_report_stands_alone_keeps_names_as_text_and_replays(match, tmp_path):
    profile = tmp_path / f"{NAME}.toml"
    profile.write_text("[weights]\nexposure = 1")
    verdict = match("--a", profile, "--ablate")[1].splitlines()[0]
    report = shutil.move(tmp_path / "out" / "report.html", tmp_path)
    faults, requests = [], []
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for event in ("pageerror", "dialog"):
            page.on(event, lambda fault: faults.append(fault))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"file://{report}")

        assert page.text_content("#verdict") == verdict
        assert page.text_content("h1") == f"{NAME} against shortest"
        assert page.evaluate("[...document.images].map(i => i.naturalWidth > 300)") == [True] * 3

        def scene(tag, name):
            return [node.get_attribute(name) for node in page.locator(f"#field {tag}").all()]

        at_start = scene("circle", "cx")
        page.fill("#time", "5")
        assert page.text_content("#clock") == "5.0 s"
        assert len(at_start) == 6
        assert all(a != b for a, b in zip(at_start, scene("circle", "cx"), strict=True))
        assert sum(len(points.split()) > 1 for points in scene("polyline", "points")) >= 4
        page.click("#play")
        page.wait_for_function("document.getElementById('time').valueAsNumber > 5.5")
    assert not faults
    assert [url for url in requests if not url.startswith("data:")] == [f"file://{report}"]
