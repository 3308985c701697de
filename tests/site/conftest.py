"""A built site, a server for it on loopback, and a browser with the workbench open."""

import importlib.util
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = ROOT / "workbench" / "node_modules"
SUB_PATH = "courses/first year"


@pytest.fixture(scope="session")
def www(tmp_path_factory):
    """The folder that the server serves. The workers of one run share it."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "www"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture(scope="session")
def build(www, tmp_path_factory, require):
    """Builds a checkout's site into a folder of `www`. Returns the folder and the warnings."""
    installed = all(map(importlib.util.find_spec, ["sphinx", "myst_parser", "furo"]))
    require(installed, "Sphinx: pip install -e '.[docs]'")

    def build(folder, checkout=ROOT, packages=PACKAGES):
        options = ["-q", "-c", ".", "-D", f"workbench_packages={packages}"]
        options += ["-d", tmp_path_factory.mktemp("doctrees")]
        done = subprocess.run(
            [sys.executable, "-m", "sphinx", *options, "docs", www / folder],
            cwd=checkout,
            env=os.environ | {"PYTHONPATH": str(checkout / "src")},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return www / folder, done.stderr

    return build


@pytest.fixture(scope="session")
def site(build, www):
    from filelock import FileLock

    with FileLock(www / "site.lock"):
        if not (built := www / "site.built").exists():
            assert build(SUB_PATH)[1] == ""
            built.touch()
    return www / SUB_PATH


@pytest.fixture(scope="session")
def copy_checkout(tmp_path_factory):
    """Copies what the site is built from, which is not `solutions/`."""

    def copy_checkout():
        copy = tmp_path_factory.mktemp("checkout")
        ignore = shutil.ignore_patterns("node_modules", "*-pytest-*.pyc")
        for folder in ("docs", "labs", "src", "tests/suites", "workbench"):
            shutil.copytree(ROOT / folder, copy / folder, ignore=ignore)
        for file in ("conf.py", "pyproject.toml", "README.md"):
            shutil.copy(ROOT / file, copy)
        return copy

    return copy_checkout


@pytest.fixture(scope="session")
def origin(www):
    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=www)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def browser(browser, require):
    require(PACKAGES.is_dir(), "the npm packages: npm ci --prefix workbench")
    return browser


@pytest.fixture(scope="module")
def new_visitor(browser, origin, site):
    @contextmanager
    def new_visitor():
        with browser.new_context() as context:
            context.set_default_timeout(120_000)
            errors = []
            context.on("weberror", lambda event: errors.append(event.error))
            yield Visitor(context, origin)
            assert errors == []

    return new_visitor


@pytest.fixture
def visitor(new_visitor):
    """Someone whose browser has never seen the site."""
    with new_visitor() as visitor:
        yield visitor


@pytest.fixture(scope="module")
def benches(new_visitor):
    """Opens each lab only once, because Python takes seconds to start."""
    opened = {}

    def bench(lab, code):
        if lab not in opened:
            opened[lab] = visitor.open(lab)
        opened[lab].page.bring_to_front()
        opened[lab].write(code)
        return opened[lab]

    with new_visitor() as visitor:
        yield bench


@pytest.fixture
def solved(benches):
    """A workbench with a lab's solution in it, and `change` added at the end."""

    def solved(lab, change=""):
        solution = (ROOT / "solutions" / f"{lab}.py").read_text(encoding="utf-8")
        return benches(lab, f"{solution}\n{change}")

    return solved


class Visitor:
    def __init__(self, context, origin):
        self.context = context
        self.origin = origin

    def read(self, lab, folder=SUB_PATH):
        page = self.context.new_page()
        page.goto(f"{self.origin}/{folder}/labs/{lab}.html")
        return Bench(page)

    def open(self, lab, folder=SUB_PATH):
        return self.read(lab, folder).open()

    def go_without_python(self):
        """Makes Python fail to load, which also saves time in the tests that do not need it."""
        self.context.route("**/worker.js", lambda route: route.abort())


class Bench:
    """A lab's page, used as a student would use it."""

    def __init__(self, page):
        self.page = page
        self.answers = []  # To the coming questions. Any further question is answered with yes.
        self.questions = []
        page.on("dialog", self._answer)

    def _answer(self, dialog):
        self.questions.append(dialog.message)
        yes = self.answers.pop(0) if self.answers else True
        dialog.accept() if yes else dialog.dismiss()

    def part(self, name):
        return self.page.locator(f"[data-part={name}]")

    def open(self):
        self.part("open").click()
        self.part("bench").wait_for()
        return self

    def reload(self):
        self.page.reload()
        return self.open()

    def wait(self):
        """Waits until nothing is running, and returns what the workbench then says."""
        self.part("stop").wait_for(state="hidden")
        return self.part("status").inner_text()

    def press(self, name):
        self.part(name).click()
        return self.wait()

    def write(self, source):
        """Pastes `source` over whatever is in the editor."""
        editor = self.page.locator(".cm-content")
        editor.press("ControlOrMeta+a")
        editor.evaluate(
            """(editor, text) => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text/plain", text);
                editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
            }""",
            source,
        )

    def upload(self, name, data):
        self.part("file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
        return self.wait()

    def code(self):
        """The whole of the editor's text, by way of the Download button."""
        with self.page.expect_download() as started:
            self.part("download").click()
        return started.value.path().read_bytes().decode()

    def enter(self, text):
        entry = self.page.get_by_label("Your answer")
        entry.fill(text)
        entry.press("Enter")
        return self.wait()

    def screen(self):
        return self.page.get_by_role("log", include_hidden=True).text_content()

    def ask(self, code):
        """Enters `code` at the prompt, and returns what then stands under its entry."""
        self.part("prompt").fill(code)
        self.part("prompt").press("Enter")
        self.wait()
        return self.replies()[-1]

    def replies(self):
        return self.page.locator(".entry").evaluate_all(
            """entries => entries.map((entry) =>
                [...entry.querySelectorAll("pre:not(.code), p")]
                    .map((each) => each.textContent.trimEnd()).join("\\n").trim())"""
        )

    def step_through(self, place):
        """Presses the first Step through in `place`, and returns the text of every step."""
        place.get_by_role("button", name="Step through").first.click()
        self.wait()
        steps = [self.part("moment").inner_text()]
        while self.part("forward").is_visible() and self.part("forward").is_enabled():
            self.page.keyboard.press("ArrowRight")
            steps.append(self.part("moment").inner_text())
        return steps

    def scores(self):
        rows = self.page.locator(".result summary").all()
        return {
            row.locator("code").inner_text(): row.locator(".score").inner_text() for row in rows
        }
