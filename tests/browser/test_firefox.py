"""The app and an exported page draw in Firefox, which is driven over WebDriver BiDi."""

import json
import os
import re
import shutil
import subprocess
import time
from itertools import count

import pytest
from websockets.sync.client import connect

from gemviz.cli import main
from tests.browser.driver import DRAWN, Server

pytestmark = pytest.mark.slow

# With no name resolved and these services off, Firefox asks nothing of any other machine.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.update.enabled": False,
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.region.update.enabled": False,
}


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Firefox on PATH.")
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (tmp_path / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    environment = os.environ | {"HOME": str(tmp_path)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            address = next(m[0] for line in process.stderr if (m := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None) as link:
                numbers = count()

                def ask(method, **params):
                    link.send(json.dumps({"id": next(numbers), "method": method, "params": params}))
                    return json.loads(link.recv(timeout=90))["result"]

                ask("session.new", capabilities={})
                yield ask
        finally:
            process.terminate()


def test_the_app_and_its_export_draw(firefox, tmp_path):
    main(["export", "/", "-o", str(tmp_path / "page.html")])
    tab = firefox("browsingContext.create", type="tab")["context"]
    with Server() as server:
        for url in (server.url, (tmp_path / "page.html").as_uri()):
            firefox("browsingContext.navigate", context=tab, url=url, wait="complete")
            drawn, deadline = "", time.monotonic() + 90
            while not drawn and time.monotonic() < deadline:
                time.sleep(0.2)
                script = {"expression": DRAWN, "target": {"context": tab}, "awaitPromise": False}
                drawn = firefox("script.evaluate", **script)["result"]["value"]
            assert drawn == "2.87% to 13.77% true true"
