import ast
import subprocess
import sys

import pytest

from tests.helpers import ROOT

FORBIDDEN = {
    "conjsplit": {
        "torch",
        "transformers",
        "apache_beam",
        "luigi",
        "model_export",
        "pipelines",
        "tasks",
    },
    "model_export": {"apache_beam", "luigi", "pipelines", "tasks"},
    "pipelines": {"torch", "transformers", "luigi", "model_export", "tasks"},
}


@pytest.mark.parametrize("package", FORBIDDEN)
def test_import_rules(package):
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) else []
            assert not {name.split(".")[0] for name in names} & FORBIDDEN[package], path


def test_help_imports_nothing_heavy():
    script = "import sys, pipelines.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert not {"numpy", "onnxruntime", "pyarrow", "apache_beam"} & set(loaded.stdout.split())
