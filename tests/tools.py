"""Programs and data that some tests need and the product does not: browsers, formatters, compilers."""

import os

import pytest


def need(found, name):
    """`found`. Without it the test is skipped, or fails where PARSIMONY_TS_REQUIRE_TOOLS is set, as in CI."""
    if not found:
        (pytest.fail if os.environ.get("PARSIMONY_TS_REQUIRE_TOOLS") else pytest.skip)(f"needs {name}")
    return found
