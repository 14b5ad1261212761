"""`poker serve` works away from the checkout, pages included."""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest

from tests.kit.process import ServerProcess

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_server_serves_its_pages_and_has_its_bots(tmp_path, source):
    site = tmp_path / "site"
    options = ["--no-deps", "--no-build-isolation", "--no-index", "--no-compile", "--target", site]
    run(sys.executable, "-m", "pip", "install", *options, source(tmp_path))
    # -S leaves out the editable install, so only the libraries are borrowed from this environment.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    command = (sys.executable, "-S", site / "bin" / "poker")
    with (
        ServerProcess(tmp_path / "elsewhere", command, PYTHONPATH=path) as server,
        httpx.Client(base_url=server.url, trust_env=False, verify=False) as client,
    ):
        for page in "/", "/lobby", "/table/ABCDEF":
            assets = re.findall(r'"((?:js|css)/[^"]+)"', client.get(page).text)
            assert assets
            assert {client.get(f"/static/{asset}").status_code for asset in assets} == {200}
        assert client.post("/auth/guest", json={"displayName": "Ann"}).is_success
    match = ("bots", "house", "caller", "--hands", "4", "--json")
    assert '"hands"' in run(*command, *match, cwd=tmp_path, env={"PYTHONPATH": path})
