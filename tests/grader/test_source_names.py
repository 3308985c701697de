"""One class name has one meaning in the whole package, and the map of it names real files."""

import ast
import re
from collections import Counter

from gamelabs.course import folders


def test_no_two_classes_share_a_name():
    trees = [ast.parse(path.read_bytes()) for path in folders.PACKAGE.rglob("*.py")]
    names = Counter(n.name for tree in trees for n in tree.body if isinstance(n, ast.ClassDef))
    assert names["Diagnosis"] == 1
    assert [name for name, count in names.items() if count > 1] == []


def test_the_architecture_page_names_files_that_exist():
    text = (folders.ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    paths = set(re.findall(r"`(\w+/[\w./-]*)`", text)) - {"gamelabs/data/"}
    tops = (folders.ROOT, folders.PACKAGE, folders.PACKAGE / "classroom")
    assert "explain/rule_list.py" in paths
    assert [path for path in paths if not any((top / path).exists() for top in tops)] == []
