"""What the text of a suite's files shows about how they use their lab."""

import ast
from types import ModuleType

from gamelabs.program.own_modules import imported
from gamelabs.program.source import parsed_file, text_of
from gamelabs.pytest_adapter.collect import Collected

FOR_SCRIPTS = ("run", "source", "note")  # What `lab` can do without the file's variables.


def imports(collected: Collected) -> frozenset[str]:
    return frozenset(name for file in _files(collected) for name in imported(text_of(file)))


def only_runs_scripts(collected: Collected) -> bool:
    """Whether the suite uses `lab.run`, and nothing that needs the file to have been loaded."""
    file = collected.modules.file
    may_run = any("lab.run" in text_of(path) for path in _files(collected))
    if not (may_run and imports(collected).isdisjoint([*file.lab_names, *file.modules])):
        return False
    nodes = [node for path in _files(collected) for node in ast.walk(parsed_file(path))]
    uses = {node for node in nodes if isinstance(node, ast.Name) and node.id == "lab"}
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    helpers = {each.name for each in functions if "lab" in [arg.arg for arg in each.args.args]}
    runs = False
    for node in nodes:
        match node:
            case ast.Attribute(ast.Name("lab") as lab, name) if name in FOR_SCRIPTS:
                uses.discard(lab)
                runs |= name == "run"
            case ast.Call(ast.Name(name), args) if name in helpers:
                uses.difference_update(args)
            case ast.Name("expect_examples") | ast.Attribute(attr="expect_examples"):
                return False
    return runs and not uses


def _files(collected: Collected) -> list[str]:
    modules = [each for each in collected.modules.by_name.values() if type(each) is ModuleType]
    files = {vars(each).get("__file__") or "" for each in modules}
    return [file for file in files if file.startswith(collected.modules.file.prefix)]
