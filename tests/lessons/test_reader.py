import json
import os
import re
import subprocess
import sys

import pytest

from tests.lessons.student import Student
from ui.files import lessons as reader
from ui.files.lessons import lesson_named, lessons, read_lesson, read_lessons
from ui.scene.points import SceneError
from ui.views.catalogue import TABLES
from ui.views.kit.classifier.verdicts import errors_of

ROOT = reader.FOLDER.parent
MANUAL = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
SOUND = {
    "title": "A title",
    "group": "A group",
    "link": "perceptron?data=gap&n=10",
    "predict": "Will it?",
    "choices": ["Yes", "No"],
    "answer": "No",
    "task": "Look.",
    "explanation": "$n points cost $$5.",
}


def toml(**changes):
    fields = {key: value for key, value in (SOUND | changes).items() if value is not None}
    return "\n".join(f"{key} = {json.dumps(value)}" for key, value in fields.items()).encode()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "FOLDER", tmp_path)
    read_lessons.cache_clear()
    yield tmp_path
    read_lessons.cache_clear()


def test_a_copied_link_gives_the_page_the_scene_and_the_step():
    link = "https://example.org/app/perceptron?data=gap&n=10&rate=0.5&step=3"
    lesson = read_lesson("a", b"\xef\xbb\xbf" + toml(link=link, task="One\n  line."))
    assert (lesson.page, lesson.step, lesson.answer, lesson.task) == ("perceptron", 3, 1, "One line.")
    assert len(lesson.scene.points) == 10
    assert lesson.scene.values("perceptron", TABLES["perceptron"], lesson.scene.points)["rate"] == 0.5


def test_listed_points_replace_those_of_the_link():
    points = read_lesson("a", toml(points=[[1, 2.5, 0], [3, 4, 1]])).scene.points
    assert (points.x.tolist(), points.y.tolist()) == ([[1, 2.5], [3, 4]], [0, 1])


def test_a_link_without_data_pins_the_pages_own():
    assert read_lesson("a", toml(link="mixture")).scene.points.source.slug == "faithful"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"title = ", "not TOML"),
        (b"\xff", "UTF-8"),
        (b"a = " + b"[" * 5000, "not TOML"),
        (b"#" * 100_001, "100,000 bytes"),
        (toml(tilte="A"), "no field “tilte”"),
        (toml(task=None), "“task” must be given"),
        (toml(title=" "), "“title” must be given"),
        (toml(choices=["No", 1]), "list of texts"),
        (toml(choices=["No"]), "at least two"),
        (toml(choices=["No", "No"]), "all different"),
        (toml(answer="Maybe"), "one of the choices"),
        (toml(explanation="It costs 5 $."), r"Write \$\$"),
        (toml(link="nowhere?data=gap"), "one of the pages"),
        (toml(link="margin?data=gaps"), "no data called “gaps”"),
        (toml(link="margin?cost=-1"), "Cost"),
        (toml(link="margin?step=x"), "step"),
        (toml(link="margin?data=tab"), "one browser tab"),
        (toml(points=[[1, 2]]), "Each point"),
        (toml(points=[[10**400, 2, 0]]), "too large|Coordinates"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_lesson_is_refused_with_its_cause(content, cause):
    with pytest.raises(SceneError, match=cause):
        read_lesson("a", content)


def test_faulty_files_are_named_and_the_others_stay_in_order(folder):
    for name in ("02-second", "01-first", "03-first", "04-Upper Case"):
        (folder / f"{name}.toml").write_bytes(toml())
    (folder / "05-broken.toml").write_bytes(b"=")
    (folder / "06-folder.toml").mkdir()
    found, complaints = read_lessons()
    assert list(found) == ["first", "second"]
    assert [re.search(r"\d\d", complaint)[0] for complaint in complaints] == ["03", "04", "05", "06"]
    with pytest.raises(SceneError, match="no lesson called “broken”"):
        lesson_named("broken")


@pytest.mark.parametrize(
    ("explanation", "shown"),
    [("$n points cost $$5.", "10 points cost $5."), ("$names", "$n = 10; $steps = "), ("$period", "Look.")],
)
def test_the_explanation_quotes_the_run_or_repeats_the_task(folder, explanation, shown):
    (folder / "01-mine.toml").write_bytes(toml(explanation=explanation))
    assert shown in Student("mine").explanation


def test_the_manuals_example_works(folder):
    (example,) = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    (folder / "26-rings.toml").write_text(example, encoding="utf-8")
    student = Student("rings")
    assert errors_of(student.view) > 50
    student.set("Quadratic features", True)
    assert errors_of(student.view) < 10
    student.reads(f"gets {errors_of(student.view)} of 200 points wrong")


def test_every_lesson_is_read_and_the_manual_links_to_it():
    assert read_lessons()[1] == []
    links = re.findall(r"\| (\d+) \| (.+) \| `/(\w+)\?lesson=([\w-]+)` \|", MANUAL)
    numbered = enumerate(lessons().values(), 1)
    assert links == [(str(number), each.title, each.page, each.slug) for number, each in numbered]


def test_damaged_lessons_are_read_or_refused():
    command = [sys.executable, "-m", "tests.lessons.fuzz", "2000", "0"]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, cwd=ROOT, env=one_thread, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert min(map(int, re.findall(r"\d+", done.stdout))) > 100
