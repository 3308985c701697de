"""The workbench's main paths in Firefox. The other files here drive Chromium."""

import importlib.util
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest

ROOT = Path(__file__).parents[2]
PATIENCE_SECONDS = 180
QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
}


def source(folder, lab):
    return (ROOT / folder / f"{lab}.py").read_text(encoding="utf-8")


def only_through(origin):
    """Preferences that hand any request for another host to our own server, which refuses it."""
    ours = urlsplit(origin)
    preferences = {"type": 1, "failover_direct": False, "allow_bypass": False}
    for scheme in ("http", "ssl"):
        preferences |= {scheme: ours.hostname, f"{scheme}_port": ours.port}
    return {f"network.proxy.{name}": value for name, value in preferences.items()}


@pytest.fixture(scope="module")
def firefox(origin, require):
    needs = {
        "Firefox on PATH": (binary := shutil.which("firefox-esr") or shutil.which("firefox")),
        "geckodriver on PATH": (driver := shutil.which("geckodriver")),
        "selenium: pip install -e '.[dev]'": importlib.util.find_spec("selenium"),
        "the npm packages: npm ci --prefix workbench": (ROOT / "workbench/node_modules").is_dir(),
    }
    for what, present in needs.items():
        require(present, what)
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    for argument in ("--headless", "--width=1400", "--height=900"):
        options.add_argument(argument)
    for name, value in (QUIET_FIREFOX | only_through(origin)).items():
        options.set_preference(name, value)
    # The theme scrolls smoothly, and the driver of ESR 140 clicks before it has arrived.
    options.set_preference("general.smoothScroll", False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1")  # Or that server cannot be changed.
        with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as firefox:
            yield firefox


@pytest.fixture(scope="module")
def benches(firefox, origin, www, site):
    """Stays on a lab's page for as long as it can, because Python takes seconds to start."""

    def benches(lab):
        bench, url = Bench(firefox), f"{origin}/{quote(site.relative_to(www).as_posix())}/labs"
        if not firefox.current_url.startswith(f"{url}/{lab}.html"):
            firefox.get(f"{url}/{lab}.html")
            bench.open()
        return bench

    return benches


class Bench:
    """A lab's page, used as a student would use it."""

    def __init__(self, firefox):
        from selenium.webdriver import Keys
        from selenium.webdriver.support.wait import WebDriverWait

        self.firefox, self.keys = firefox, Keys
        self.waiting = WebDriverWait(firefox, PATIENCE_SECONDS, poll_frequency=0.1)

    def find(self, selector):
        return self.firefox.find_element("css selector", selector)

    def texts(self, selector):
        found = self.firefox.find_elements("css selector", selector)
        return [each.get_property("textContent") for each in found]

    def part(self, name):
        return self.find(f"[data-part={name}]")

    def open(self):
        self.waiting.until(lambda _: self.part("open").is_displayed())
        self.part("open").click()
        self.waiting.until(lambda _: self.find(".cm-content").is_displayed())

    def wait(self):
        """Waits until nothing is running, and returns what the workbench then says."""
        self.waiting.until_not(lambda _: self.part("stop").is_displayed())
        return self.part("status").text

    def press(self, name):
        self.part(name).click()
        return self.wait()

    def type(self, *keys):
        self.find(".cm-content").send_keys(*keys)

    def select_all(self):
        self.type(self.keys.COMMAND if sys.platform == "darwin" else self.keys.CONTROL, "a")

    def write(self, text):
        """Pastes `text` over whatever is in the editor."""
        self.select_all()
        paste = """
            const paste = new Event("paste");
            paste.clipboardData = new DataTransfer();
            paste.clipboardData.setData("text/plain", arguments[1]);
            arguments[0].dispatchEvent(paste);
        """
        self.firefox.execute_script(paste, self.find(".cm-content"), text)

    def enter(self, text):
        self.find("[aria-label='Your answer']").send_keys(text, self.keys.ENTER)
        self.wait()
        return self.texts("[role=log]")[0]


@pytest.mark.parametrize("folder", ["labs", "solutions"])
@pytest.mark.parametrize("lab", ["cards", "hangman", "rpssl", "rpsls"])
def test_scores_are_those_of_the_command_line(benches, lab, folder):
    command = [sys.executable, "-m", "gamelabs", "check", lab, "--json", "--path", ROOT / folder]
    [expected] = json.loads(subprocess.run(command, capture_output=True).stdout)["labs"]
    assert expected["score"] == (expected["max_score"] if folder == "solutions" else 0)

    bench = benches(lab)
    bench.write(source(folder, lab))
    assert "Score: {score:g} of {max_score:g}.".format(**expected) in bench.press("check")
    scores = ["{score:g}/{max_score:g}".format(**each) for each in expected["exercises"]]
    assert bench.texts(".result .score") == scores


@pytest.mark.parametrize(
    ("body", "told"),
    [("while True: pass", "loop"), ("return number_to_name(number)", "recursion")],
)
def test_code_that_never_ends_is_named_and_costs_only_its_exercise(benches, body, told):
    bench = benches("rpsls")
    bench.write(f"{source('solutions', 'rpsls')}\ndef number_to_name(number):\n    {body}\n")
    # A browser has only the wall clock, so on a busy machine a recursion may run out of time first.
    for _ in range(3):
        assert "Score: 16 of 20." in bench.press("check")
        [output] = bench.texts("[data-part=output]")
        if told in output:
            break
    assert told in output
    assert re.search(r"number_to_name\(\d\)", output)  # After a crash, the call is not known.


def test_a_deep_recursion_passes_or_is_named_as_the_browsers_limit(benches):
    bench = benches("rpsls")
    deep = """
import functools
@functools.cache
def cached(n): return n and cached(n - 1) + 1
def mapped(n): return n and max(map(mapped, [n - 1])) + 1
right = number_to_name
def number_to_name(number): return {} and right(number)
"""
    for call, said in [("cached(5_000)", "Score: 20 of 20."), ("mapped(15_000)", "cannot check")]:
        bench.write(source("solutions", "rpsls") + deep.format(call))
        assert said in bench.press("check")


def test_a_game_takes_input(benches):
    bench = benches("rpsls")
    bench.write(source("solutions", "rpsls"))
    bench.press("play")
    assert re.search(r"lizard\n(Human|Both players) went lizard!", bench.enter("lizard"))


def test_a_broken_type_hint_passes_here_and_gets_a_note(benches):
    bench = benches("rpsls")
    bench.write(source("solutions", "rpsls") + "\ndef spare(name: Strng): pass\n")
    assert "Score: 20 of 20." in bench.press("check")
    assert "Strng where it is not defined needs Python 3.14" in bench.texts("[data-part=output]")[0]


def test_typed_code_survives_a_reload_and_is_checked(benches):
    bench = benches("rpsls")
    bench.select_all()
    lines = ["import random", "def computer_choice():", "return random.randint(1, 5)"]
    bench.type(bench.keys.ENTER.join(lines))
    bench.firefox.refresh()
    bench.open()
    assert bench.texts(".cm-content > *") == [*lines[:2], f"    {lines[2]}"]
    assert "Score: 4 of 20." in bench.press("check")
