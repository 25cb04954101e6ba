import ast
from pathlib import Path

import taploop

SOURCE = Path(taploop.__file__).parent
LAYERS = (
    "errors practice", "screen", "core", "devices models ledger guard", "agent settings",
    "wiring", "looking", "phone", "flows", "bench mcp pytest_plugin", "cli", "__init__ __main__",
)  # fmt: skip
HEIGHT = {part: height for height, layer in enumerate(LAYERS) for part in layer.split()}


def test_imports_run_downwards_only():
    upward = []
    for path in SOURCE.rglob("*.py"):
        own = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("taploop."):
                other = node.module.split(".")[1]
                if other != own and HEIGHT[other] >= HEIGHT[own]:
                    upward.append(f"{path.relative_to(SOURCE)} imports {node.module}")
    assert upward == []
