"""The official client conformance suite, for each protocol era. docs/mcp.md gives the reasons for the exceptions."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support import real

DRIVER = f"{sys.executable} {Path(real.__file__).with_name('conformance_driver.py')}"
HANDSHAKE_EXCEPTIONS = {
    "auth/basic-cimd",
    "auth/2025-03-26-oauth-metadata-backcompat",
    "auth/client-credentials-jwt",
    "auth/cross-app-access-complete-flow",
}


@pytest.mark.parametrize(
    ("program", "version", "exceptions"),
    [
        ("conformance", None, HANDSHAKE_EXCEPTIONS),
        ("conformance-next", "2026-07-28", {"json-schema-2020-12-preservation"}),
    ],
)
def test_conformance(tmp_path, program, version, exceptions):
    options = ["--spec-version", version] if version else []

    def suite(*arguments):
        return subprocess.run(
            [real.program(program), *arguments, *options], capture_output=True, text=True, cwd=tmp_path
        )

    def passes(scenario):
        done = suite("client", "--command", DRIVER, "--scenario", scenario)
        return "OVERALL: PASSED" in done.stdout + done.stderr

    listed = re.findall(r"- (\S+) \[(.*)\]", suite("list", "--client").stdout)
    scenarios = [name for name, versions in listed if version is None or version in versions]
    with ThreadPoolExecutor(2) as pool:
        failed = {name for name, passed in zip(scenarios, pool.map(passes, scenarios), strict=True) if not passed}
    assert len(scenarios) > 25
    assert failed == exceptions
