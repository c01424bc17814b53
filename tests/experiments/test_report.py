"""The report, in a real browser."""

import shutil

from playwright.sync_api import expect, sync_playwright

from tests.support import needs_program

NAME = "<img src=x onerror=alert(1)> $\\x$ & 'co'"


@needs_program("chromium", "Chromium")
def test_report_can_be_moved_keeps_names_as_text_and_leads_to_a_replay(match, tmp_path):
    profile = tmp_path / f"{NAME}.toml"
    profile.write_text("[weights]\nexposure = 1")
    verdict = match("--a", profile, "--ablate")[1].splitlines()[0]
    report = shutil.move(tmp_path / "out", tmp_path / "moved") / "report.html"
    faults, requests = [], []
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for event in ("pageerror", "dialog"):
            page.on(event, lambda fault: faults.append(fault))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"file://{report}")

        assert page.text_content("#verdict") == verdict
        assert page.text_content("h1") == f"{NAME} against shortest"
        assert page.evaluate("[...document.images].map(i => i.naturalWidth > 300)") == [True]
        expect(page.locator(".chart")).to_have_count(2)

        assert [url for url in requests if not url.startswith("data:")] == [f"file://{report}"]

        page.click("text=Watch match 1")
        expect(page.locator("#score")).to_contain_text(NAME)
    assert not faults
