"""Driving WebKit, the engine of Safari: WebKitGTK over WebDriver, on a display of its own."""

import json
import shutil
import subprocess
import tempfile
import time
from base64 import b64decode
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection

from tests.browser.driver import Server

PROGRAMS = ("WebKitWebDriver", "Xvfb")
PATIENCE_SECONDS = 90


def is_installed():
    return all(map(shutil.which, PROGRAMS))


@contextmanager
def launch(size=(1366, 900)):
    """A new browser with an empty cache."""
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        screen = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size[0]}x{size[1]}x24"]
        display = stack.enter_context(
            subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        )
        stack.callback(display.terminate)
        # A Server adds the port as a word of its own, which this driver does not take.
        driver = ["sh", "-c", 'exec WebKitWebDriver --port="$0" 2>/dev/null']
        environment = [f"DISPLAY=:{display.stdout.readline().strip()}", f"HOME={home}"]
        browser = WebKit(stack.enter_context(Server(["env", *environment, *driver])).port)
        stack.callback(browser.ask, "DELETE", "")
        browser.ask("POST", "/window/rect", width=size[0], height=size[1])
        yield browser


class WebKit:
    def __init__(self, port):
        self.port, self.session = port, "/session"
        self.session += "/" + self.ask("POST", "", capabilities={})["sessionId"]

    def ask(self, method, path, **body):
        """Any WebDriver command, by its path within the session."""
        link = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        link.request(method, self.session + path, json.dumps(body) if method == "POST" else None)
        answer = link.getresponse()
        value = json.load(answer)["value"]
        link.close()
        if answer.status != 200:
            raise RuntimeError(f"WebKit refused {path or 'a session'}: {value}")
        return value

    def open(self, url):
        self.ask("POST", "/url", url=url)

    def evaluate(self, expression):
        return self.ask("POST", "/execute/sync", script=f"return ({expression})", args=[])

    def wait_for(self, expression, seconds=PATIENCE_SECONDS):
        """The expression's value, once it is true."""
        deadline = time.monotonic() + seconds
        while not (value := self.evaluate(expression)):
            if time.monotonic() > deadline:
                text = self.evaluate("document.body.innerText")
                raise TimeoutError(f"Never true: {expression}\nThe page says:\n{text}")
            time.sleep(0.2)
        return value

    def click(self, selector):
        found = self.ask("POST", "/element", using="css selector", value=selector)
        self.ask("POST", f"/element/{next(iter(found.values()))}/click")

    def screenshot(self):
        return b64decode(self.ask("GET", "/screenshot"))
