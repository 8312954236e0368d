"""Driving Firefox over WebDriver BiDi."""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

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


PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")


@contextmanager
def launch(profile):
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [PROGRAM, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    environment = os.environ | {"HOME": str(profile)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            address = next(m[0] for line in process.stderr if (m := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None) as link:
                yield Firefox(link)
        finally:
            process.terminate()


class Firefox:
    def __init__(self, link):
        self.link, self.numbers = link, count()
        self.ask("session.new", capabilities={})
        self.tab = self.ask("browsingContext.create", type="tab")["context"]

    def ask(self, method, **params):
        self.link.send(json.dumps({"id": next(self.numbers), "method": method, "params": params}))
        return json.loads(self.link.recv(timeout=90))["result"]

    def open(self, url):
        self.ask("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def evaluate(self, expression):
        script = {"expression": expression, "target": {"context": self.tab}, "awaitPromise": False}
        return self.ask("script.evaluate", **script)["result"].get("value")

    def wait_for(self, expression):
        """The expression's value, once it is true."""
        deadline = time.monotonic() + 90
        while not (value := self.evaluate(expression)):
            if time.monotonic() > deadline:
                raise TimeoutError(self.evaluate("document.body.innerText"))
            time.sleep(0.2)
        return value
