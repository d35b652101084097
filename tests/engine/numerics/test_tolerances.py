import ast
from pathlib import Path

from engine.numerics import tolerances

HOME = Path(tolerances.__file__)
ELSEWHERE = [
    (path.name, node)
    for path in HOME.parents[1].rglob("*.py")
    if path != HOME
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
]


def test_no_tolerance_is_written_anywhere_else():
    numbers = [(file, node.value) for file, node in ELSEWHERE if isinstance(node, ast.Constant)]
    assert [each for each in numbers if isinstance(each[1], float) and 0 < each[1] <= 0.01] == []


def test_every_tolerance_is_used():
    used = {node.id for _, node in ELSEWHERE if isinstance(node, ast.Name)}
    assert {name for name in vars(tolerances) if name.isupper()} - used == set()
