"""What the text of a suite's files shows about how they use their lab."""

import ast
from types import ModuleType

from gamelabs.program.source import imports_in, parsed_file
from gamelabs.pytest_adapter.collect import Collected

FOR_SCRIPTS = ("run", "source", "note")  # What `lab` can do without the file's variables.


def imports(collected: Collected) -> frozenset[str]:
    return frozenset(name for tree in _trees(collected) for name in imports_in(tree))


def only_runs_scripts(collected: Collected) -> bool:
    """Whether the suite uses `lab.run`, and nothing that needs the file to have been loaded."""
    file = collected.modules.file
    if not imports(collected).isdisjoint([*file.lab_names, *file.modules]):
        return False
    nodes = [node for tree in _trees(collected) for node in ast.walk(tree)]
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


def _trees(collected: Collected) -> list[ast.Module]:
    modules = [each for each in collected.modules.by_name.values() if type(each) is ModuleType]
    files = {vars(each).get("__file__") or "" for each in modules}
    return [parsed_file(file) for file in files if file.startswith(collected.modules.file.prefix)]
