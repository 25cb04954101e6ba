import ast
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import taploop

SOURCE = Path(taploop.__file__).parent
LAYERS = (
    "errors practice runtime", "screen outputs", "core", "language", "verify", "devices models ledger guard",
    "agent settings", "wiring", "looking", "phone", "flows", "bench mcp pytest_plugin", "cli",
    "__init__ __main__",
)  # fmt: skip
HEIGHT = {part: height for height, layer in enumerate(LAYERS) for part in layer.split()}


def imports_in(source):
    """By module, the package's modules that it imports, within functions and for type checking too."""
    files = {
        ".".join((source.name, *p.relative_to(source).with_suffix("").parts)): p for p in source.rglob("*.py")
    }

    def imported(node, package):
        if isinstance(node, ast.Import):
            return [alias.name for alias in node.names]
        if not isinstance(node, ast.ImportFrom):
            return []
        base = resolve_name("." * node.level + (node.module or ""), package)
        return [name if module(name := f"{base}.{alias.name}") else base for alias in node.names]

    def module(name):
        return next((each for each in (name, f"{name}.__init__") if each in files), None)

    def of(own):
        nodes = ast.walk(ast.parse(files[own].read_text(encoding="utf-8")))
        return {module(name) for node in nodes for name in imported(node, own.rpartition(".")[0])} - {None}

    return {own: of(own) for own in files}


def circle(imports):
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []


@pytest.fixture(scope="module")
def imports():
    return imports_in(SOURCE)


@pytest.fixture(scope="module")
def crossings(imports):
    """Each import from one part into another, as the two parts and the importing module."""
    pairs = [(own.split(".")[1], other.split(".")[1], own) for own in imports for other in imports[own]]
    return [(own, other, module) for own, other, module in pairs if own != other]


def test_imports_run_downwards_only(crossings):
    assert crossings
    assert [(module, other) for own, other, module in crossings if HEIGHT[other] >= HEIGHT[own]] == []


def test_core_reads_no_language(crossings):
    assert [module for own, other, module in crossings if (own, other) == ("core", "language")] == []


def test_no_modules_import_each_other_in_a_circle(imports):
    assert circle(imports) == []


@pytest.mark.parametrize(
    "back",
    [
        "import package.a",
        "from package import a",
        "from . import a",
        "def late():\n    from package.a import thing",
        "if TYPE_CHECKING:\n    from .a import Thing",
    ],
)
def test_a_circle_is_found_however_it_is_written(tmp_path, back):
    (source := tmp_path / "package").mkdir()
    (source / "a.py").write_text("from package.b import thing")
    (source / "b.py").write_text(back)
    assert set(circle(imports_in(source))) == {"package.a", "package.b"}
