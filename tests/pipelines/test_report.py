import json
import shutil

import pytest

from tests.helpers import conjsplit

MARKUP = "<img src=x onerror=document.title='broken'></td></table><script>document.title='broken'</script>"


def test_the_page_shows_markup_as_text_and_filters(tmp_path):
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on PATH")
    texts = [
        f"We sell tea and jam in {MARKUP}",
        "Bees make honey and wax.",
        "It lies between Spain and France.",
    ]
    records = [json.dumps({"id": f'"><b>{n}', "text": text}) for n, text in enumerate(texts)]
    (tmp_path / "<b>.jsonl").write_text("\n".join([*records, "{bad"]))
    conjsplit("run", tmp_path / "<b>.jsonl", "--id-field", "id", "--output", tmp_path / "out")
    conjsplit("report", tmp_path / "out")

    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "out/report.html").as_uri())
        shown = page.locator("#sample tr:visible")
        assert page.title() == "conjsplit report" and len(requests) == 1
        assert shown.count() == 3 and MARKUP in shown.first.inner_text()
        assert page.locator("img, td b").count() == 0 and "<b>.jsonl" in page.inner_text("body")
        page.fill("#words", "HONEY")
        assert shown.locator(".conjunct").all_inner_texts() == ["honey", "wax"]
        page.fill("#words", "")
        page.select_option("#label", "range")
        assert shown.count() == 1 and "Spain" in shown.inner_text()
