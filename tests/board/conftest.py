"""The system's Chromium. Every page is watched for requests and errors."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


# Not for the session: Playwright keeps an event loop running in this thread, which other tests cannot have.
@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if not program:
        required = os.environ.get("PARSIMONY_TS_REQUIRE_BROWSER") == "1"
        (pytest.fail if required else pytest.skip)(
            "the page's tests need Chromium or Chrome, and none is on PATH"
        )
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as chromium:
        yield chromium


@pytest.fixture
def visit(browser):
    """Opens a page's file. The test fails if the page asks for anything else, or reports an error."""
    contexts, faults = [], []

    def open_page(file, fragment="", **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on(
            "request", lambda request: request.url.startswith(file.as_uri()) or faults.append(request.url)
        )
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.faults = faults
        page.goto(file.as_uri() + fragment)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
