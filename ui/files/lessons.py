"""Reads the lessons, which are TOML files in `lessons/`. docs/teaching.md says how to write one."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from ..scene.link import IN_TAB, STEP, from_query, parse_query
from ..scene.points import Points, SceneError
from ..scene.records import from_record
from ..scene.scene import Scene
from ..scene.scene_file import rows_from
from ..scene.sources import load
from ..views.catalogue import PAGES, TABLES

FOLDER = Path(__file__).parents[2] / "lessons"
MOST_BYTES = 100_000
TEXTS = ("title", "group", "link", "predict", "task", "explanation")
FIELDS = {*TEXTS, "choices", "answer", "points"}


@dataclass(frozen=True)
class Explanation:
    """A text in which `$name` stands for a fact of the learner's run, and `$names` lists them all."""

    template: Template

    def substitute(self, facts: Mapping[str, str]) -> str:
        """Raises KeyError if the run lacks a fact that the text quotes."""
        names = "; ".join(f"${name} = {value}" for name, value in facts.items())
        return self.template.substitute(facts, names=names)


@dataclass(frozen=True)
class Lesson:
    slug: str
    title: str
    group: str
    page: str
    scene: Scene
    step: int | None
    predict: str
    choices: tuple[str, ...]
    answer: int
    task: str
    explanation: Explanation


def read_lesson(slug: str, content: bytes) -> Lesson:
    record = _record(content)
    texts = {field: " ".join(record[field].split()) for field in TEXTS}
    choices, answer = record.get("choices"), record.get("answer")
    if not isinstance(choices, list) or not all(map(_is_text, choices)):
        raise SceneError("“choices” must be a list of texts.")
    if len(set(choices)) < max(len(choices), 2):
        raise SceneError("“choices” must hold at least two texts, all different.")
    if answer not in choices:
        raise SceneError("“answer” must be one of the choices.")
    explanation = Template(texts.pop("explanation"))
    if not explanation.is_valid():
        raise SceneError("In “explanation”, $ must begin a name. Write $$ for the sign itself.")
    page, scene, step = _scene(texts.pop("link"), record.get("points"))
    return Lesson(
        slug=slug,
        page=page,
        scene=scene,
        step=step,
        choices=tuple(choices),
        answer=choices.index(answer),
        explanation=Explanation(explanation),
        **texts,
    )


def _record(content: bytes) -> dict[str, Any]:
    if len(content) > MOST_BYTES:
        raise SceneError(f"A lesson may have at most {MOST_BYTES:,} bytes.")
    try:
        record = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise SceneError(f"It is not TOML in UTF-8: {error}") from error
    if unknown := record.keys() - FIELDS:
        raise SceneError(f"A lesson has no field “{min(unknown)}”.")
    for field in TEXTS:
        if not _is_text(record.get(field)):
            raise SceneError(f"“{field}” must be given, as text.")
    return record


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _scene(link: str, rows: object) -> tuple[str, Scene, int | None]:
    address, _, rest = link.partition("?")
    page, query = address.rpartition("/")[2], parse_query(rest)
    if page not in PAGES:
        raise SceneError(f"“link” must lead to one of the pages {', '.join(PAGES)}.")
    if query.get("data") == IN_TAB and rows is None:
        raise SceneError("The points of this “link” were kept in one browser tab. List them under “points”.")
    scene = from_query(query, page, TABLES)
    if rows is not None:
        scene = replace(scene, points=_points(rows))
    if scene.points is None:
        scene = replace(scene, points=load(PAGES[page].data))
    return page, scene, int(STEP.clean(query["step"])) if "step" in query else None


def _points(rows: object) -> Points:
    try:
        return from_record({}, *rows_from(rows), private=False)
    except OverflowError as error:
        # Unlike those of a scene file, TOML's whole numbers have no limit.
        raise SceneError("A number in “points” is too large.") from error


@cache
def read_lessons() -> tuple[dict[str, Lesson], list[str]]:
    """The lessons in the order of their file names, and what is wrong with any that cannot be read."""
    found: dict[str, Lesson] = {}
    complaints = []
    for path in sorted(FOLDER.glob("*.toml")):
        # The number only sorts, so that a new lesson in the middle breaks no link.
        slug = re.sub(r"^\d+-", "", path.stem)
        try:
            if slug in found or not re.fullmatch(r"[a-z0-9-]+", slug):
                raise SceneError("Its name must be new, and made of a to z, digits and hyphens.")
            found[slug] = read_lesson(slug, path.read_bytes())
        except (SceneError, OSError) as error:
            complaints.append(f"The lesson {path.name} is left out. {error}")
    return found, complaints


def lessons() -> dict[str, Lesson]:
    return read_lessons()[0]


def lesson_named(slug: str) -> Lesson:
    if slug not in lessons():
        raise SceneError(f"There is no lesson called “{slug[:40]}”.")
    return lessons()[slug]
