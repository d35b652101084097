"""A run as a Python script that repeats it with the engine. Users' names appear only in string literals."""

import inspect
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

import numpy as np
import orjson

import engine
from engine.simulate import simulate

from ..scene.points import Points
from ..scene.sources import dials_of, has_truth
from ..views.kit.calls import Call
from ..views.view import View

WIDTH = 96
INDENT = "    "
# More points than this go to the end of the script, so that the code comes first.
MOST_INLINE = 60
PRINTED = ("coef", "width", "priors", "weights", "means", "covariances")


def write_script(view: View, title: str, most_rows: int | None = None) -> str:
    """Cut to `most_rows`, the script is for reading: it fails when run, and never fits part of the data."""
    points = view.points
    functions = [simulate] * has_truth(points) + [call.function for call in view.calls().values()]
    head = [f'"""{title}, as run in Separatrix."""', _imports(functions)]
    work = _work(view)
    if has_truth(points):
        settings = {"n": len(points), "seed": points.source.settings["seed"]} | dials_of(points.source)
        parts = [_statement("x, y = simulate", [f'"{points.source.slug}"', *_keywords(settings)]), *work]
    elif len(points) <= MOST_INLINE:
        parts = [_names(points), _inline(points), *work]
    else:
        results = ", ".join(view.calls())
        body = textwrap.indent("\n\n".join([*work, f"return {results}".rstrip()]), INDENT)
        parts = [
            f"\ndef main(x, y):\n{body}\n",
            _names(points),
            "# Each line is a point: two coordinates and a class.\n"
            f'POINTS = """\n{_rows(points, most_rows)}\n"""',
            'table = np.loadtxt(POINTS.splitlines(), delimiter=",")\n'
            "x, y = table[:, :2].copy(), table[:, 2].astype(int)\n"
            f"{results and results + ' = '}main(x, y)",
        ]
    return "\n\n".join([*head, *parts]) + "\n"


def _name(function: Callable[..., Any]) -> str:
    return f"engine.{function.__name__}" if function.__name__ in engine.__all__ else function.__name__


def _imports(functions: Iterable[Callable[..., Any]]) -> str:
    """What the package itself does not export comes from its module."""
    sources = sorted({f"{f.__module__} import {f.__name__}" for f in functions if _name(f) == f.__name__})
    installed = ["from separatrix import engine", *(f"from separatrix.{source}" for source in sources)]
    checkout = ["import engine", *(f"from {source}" for source in sources)]
    otherwise = "except ImportError:  # not installed: keep this file beside the folder engine/"
    return "\n".join(["import numpy as np\n\ntry:", *_indented(installed), otherwise, *_indented(checkout)])


def _names(points: Points) -> str:
    classes = points.names[: max(points.present, default=-1) + 1]
    columns = f"columns = {list(points.columns)!r}"
    return (
        f"{columns}\nclasses = {list(classes)!r}  # by their code in y"
        if points.classes or points.y.any()
        else columns
    )


def _inline(points: Points) -> str:
    if not len(points):
        return "x, y = np.empty((0, 2)), np.empty(0, dtype=int)"
    # Each row is one word, so that no line ends inside it.
    rows = [f"[{across!r},{up!r}]" for across, up in points.x.tolist()]
    return f"x = {_array(rows)}\ny = {_array(map(str, points.y.tolist()))}"


def _array(words: Iterable[str]) -> str:
    lines = textwrap.wrap(" ".join(f"{word}," for word in words), WIDTH - 16, break_on_hyphens=False)
    spaced = [line.replace(", ", ",").replace(",", ", ").rstrip() for line in lines]
    if len(spaced) == 1:
        return f"np.array([{spaced[0].removesuffix(',')}])"
    return "\n".join(["np.array([", *_indented(spaced), "])"])


def _rows(points: Points, most: int | None) -> str:
    """orjson writes the shortest digits that read back exactly, many times faster than `repr`."""
    table = np.column_stack([points.x[:most], points.y[:most]])
    text = orjson.dumps(np.ascontiguousarray(table, dtype=float), option=orjson.OPT_SERIALIZE_NUMPY)
    rows = text[2:-4].replace(b".0],[", b"\n").decode()
    left_out = len(points) - len(table)
    return f"{rows}\n... and {left_out:,} more, in the downloaded script" if left_out else rows


def _work(view: View) -> list[str]:
    if view.blocked:
        return ["# The page had no result for these points and options, so there is nothing to fit."]
    data = ["x", "y"][: len(view.data.arguments)]
    parts = ["\n".join(view.data.preparation)]
    for name, call in view.calls().items():
        arguments = ["x[:, :2]", *data[1:]] if call.plain else data
        fit = _statement(f"{name} = {_name(call.function)}", [*arguments, *_chosen(call)])
        report = _report(view.model) if name == "run" else _brief_report(name)
        parts += [f"{fit}\n{report}", _peer(call, arguments)]
    return [part for part in parts if part]


def _report(model: object) -> str:
    shown = [name for name in PRINTED if getattr(model, name, None) is not None]
    outcome = 'print("outcome:", run.outcome)\nprint("iterates:", len(run.steps))'
    return "\n".join([outcome, *(f'print("{name}:", run.model.{name}, sep="\\n")' for name in shown)])


def _brief_report(name: str) -> str:
    return f'print("{name}:", {name}.outcome, getattr({name}.model, "coef", None), sep="\\n")'


def _peer(call: Call[Any], arguments: list[str]) -> str:
    if call.peer is None:
        return ""
    module, estimator, differs = call.peer
    lines = [
        *textwrap.wrap(f"The nearest in scikit-learn is below. {differs}", WIDTH - 6),
        f"  from {module} import {estimator.partition('(')[0]}",
        f"  peer = {estimator}.fit({', '.join(arguments)})",
    ]
    return "\n".join(f"# {line}" for line in lines)


def _chosen(call: Call[Any]) -> list[str]:
    """The keywords that differ from the function's defaults."""
    parameters = inspect.signature(call.function).parameters
    return _keywords(
        {
            key: value
            for key, value in call.keywords.items()
            if _literal(value) != _literal(parameters[key].default)
        }
    )


def _keywords(values: dict[str, Any]) -> list[str]:
    return [f"{key}={_literal(value)}" for key, value in values.items()]


def _literal(value: Any) -> str:
    if isinstance(value, Enum):
        return f"engine.{type(value).__name__}.{value.name}"
    if is_dataclass(value):
        parts = {field.name: getattr(value, field.name) for field in fields(value)}
        return _statement(f"engine.{type(value).__name__}", _keywords(parts))
    if isinstance(value, np.ndarray | np.generic):
        return _literal(value.tolist())
    if isinstance(value, list | tuple):
        return _bracketed("[", [_literal(item) for item in value], "]")
    return f'float("{value}")' if isinstance(value, float) and not np.isfinite(value) else repr(value)


def _statement(function: str, arguments: list[str]) -> str:
    return _bracketed(f"{function}(", arguments, ")")


def _bracketed(opening: str, items: list[str], closing: str) -> str:
    """On one line if it fits, and otherwise an item a line."""
    whole = f"{opening}{', '.join(items)}{closing}"
    if len(whole) <= WIDTH and "\n" not in whole:
        return whole
    return "\n".join([opening, *_indented(f"{item}," for item in items), closing])


def _indented(lines: Iterable[str]) -> list[str]:
    return [textwrap.indent(line, INDENT) for line in lines]
