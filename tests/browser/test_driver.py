"""Every browser test trusts the driver to wait for the page."""

import signal
import threading

import pytest

from tests.browser.driver import App, new_tab


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs job control")
def test_settling_outwaits_a_server_that_is_slow_to_begin(visit, server):
    app = visit("bounds")
    server.process.send_signal(signal.SIGSTOP)
    resume = threading.Timer(1.5, server.process.send_signal, [signal.SIGCONT])
    resume.start()
    text = app.type("Exact value of Compression size k", 11).text
    resume.join()
    assert "0.25% to 6.85%" in text


def test_a_tab_that_is_used_again_remembers_no_visitor(browser, server):
    tab = new_tab(browser)
    app = App(tab, server.url).open("bounds")
    tab.evaluate("localStorage.kept = sessionStorage.kept = document.cookie = 'kept=1'")
    app.leave()
    left = "[localStorage.length, sessionStorage.length, document.cookie, history.length]"
    assert tab.evaluate(left) == [0, 0, "", 1]
    app.close()
