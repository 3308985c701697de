"""What a stub says about an exercise. The stub is parsed and never run."""

import ast
import inspect
import re
from dataclasses import dataclass
from itertools import pairwise

# As in doctest, an example runs from its prompt to the next blank line.
EXAMPLE = re.compile(r"^ *>>> .*(?:\n.*\S.*)*", re.MULTILINE)
DOCTEST_FLAGS = re.compile(r" *# doctest:.*")


@dataclass(frozen=True)
class Contract:
    signature: str
    docstring: str

    def markdown(self) -> str:
        text = EXAMPLE.sub(lambda found: f"```pycon\n{found[0]}\n```", self.docstring)
        return f"```python\n{self.signature}\n```\n\n{DOCTEST_FLAGS.sub('', text)}"


def read_contracts(stub: str) -> dict[str, Contract]:
    """Return the contract of each top-level function, class and constant, by name.

    A class's methods follow the class, under names such as "Tally.add".
    """
    contracts = {}
    for statement, following in pairwise([*ast.parse(stub).body, ast.Pass()]):
        match statement:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                contracts[name] = Contract(_header(statement), ast.get_docstring(statement) or "")
                for method in statement.body if isinstance(statement, ast.ClassDef) else ():
                    if isinstance(method, ast.FunctionDef):
                        text = ast.get_docstring(method) or ""
                        contracts[f"{name}.{method.name}"] = Contract(_header(method), text)
            case ast.AnnAssign(target=ast.Name(id=name), annotation=annotation):
                contracts[name] = Contract(f"{name}: {ast.unparse(annotation)}", _text(following))
            case ast.Assign(targets=[ast.Name(id=name)]):
                contracts[name] = Contract(name, _text(following))
    return contracts


def _header(definition: ast.FunctionDef | ast.ClassDef) -> str:
    return next(line for line in ast.unparse(definition).splitlines() if line[0] != "@")


def _text(statement: ast.stmt) -> str:
    match statement:
        case ast.Expr(value=ast.Constant(value=str(text))):
            return inspect.cleandoc(text)
    return ""
