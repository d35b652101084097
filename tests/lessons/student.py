"""Takes a lesson as a learner would. Each action checks that the task names the control that it works."""

from dataclasses import replace

import numpy as np

from ui.files.lessons import lessons
from ui.scene.options import Choice, Place
from ui.scene.sources import SOURCE_OPTIONS, TITLES, load
from ui.shell.messages import receive
from ui.shell.reply import lesson_strip
from ui.shell.visitor import Visitor
from ui.views.catalogue import TABLES


class Student:
    def __init__(self, slug):
        self.lesson = lessons()[slug]
        self.page = self.lesson.page
        self.visitor = Visitor()
        self.send(type="lesson", slug=slug)

    @property
    def view(self):
        view = self.visitor.view(self.page)
        while self.visitor.progress is not None:
            self.send(type="work")
        return view

    @property
    def explanation(self):
        strip = lesson_strip(self.lesson, self.page, self.view)
        return strip["explanation"] or strip["detour"]

    @property
    def is_explained(self):
        return self.lesson.task not in self.explanation

    def send(self, **edit):
        numbered = {"page": self.page, "seq": self.visitor.acknowledged + 1, **edit}
        receive(self.visitor, {"session": self.visitor.session, "edits": [numbered]})
        assert self.visitor.notice == ""

    def is_told(self, label):
        assert f"“{label}”" in self.lesson.task

    def set(self, label, value):
        """Works a control in the sidebar: a method's option, or a dial of the data."""
        points = self.visitor.points(self.page)
        dials = SOURCE_OPTIONS[points.source.slug]
        (option,) = (each for each in (*dials, *TABLES[self.page]) if each.label == label)
        self.is_told(label)
        if option.place is Place.folded:
            self.is_told("More settings")
        if isinstance(option, Choice):
            self.is_told(value)
            (value,) = (slug for slug, name in option.labels(points).items() if name == value)
        if option in dials:
            self._draw(**{option.key: value})
        else:
            assert option.shown(self.visitor.values(self.page), points)
            self.send(type="options", options={option.key: value})

    def _draw(self, **settings):
        source = self.visitor.points(self.page).source
        points = load(source.slug, **{**source.settings, **settings})
        self.visitor.commit(replace(self.visitor.scene, points=points))

    def new_sample(self):
        self.is_told("New sample")
        self._draw(seed=self.view.points.source.settings["seed"] + 1)

    def pick_data(self, title):
        self.is_told(title)
        (slug,) = (slug for slug, name in TITLES.items() if name == title)
        self.visitor.commit(self.visitor.scene.with_other_data(load(slug)))

    def accept(self, label):
        self.is_told(label)
        (offer,) = (offer for offer in self.view.verdict().offers if offer.label == label)
        self.send(type="options", options=offer.options)

    def open_tab(self, title):
        self.is_told(title)
        (slug,) = (slug for slug in self.view.tabs if self.view.tabs[slug].title == title)
        self.send(type="options", options={"panel": slug})

    def reveal(self):
        self.is_told("Reveal")
        assert self.view.values["hide"]
        self.send(type="options", options={"hide": False})

    def drag(self, handle, *spots):
        assert handle in [each.id for each in self.view.every_handle()]
        self.send(type="handle", id=handle, spots=np.array(spots, dtype=float).tolist())

    def move(self, row, target):
        points = self.view.points
        ends = {"from": points.x[row].tolist(), "to": np.array(target, dtype=float).tolist()}
        self.send(type="move", row=int(row), label=int(points.y[row]), **ends)

    def reads(self, *texts):
        for text in texts:
            assert text in self.explanation
