"""Takes a lesson as a learner would. Each action checks that the task names the control that it works."""

import numpy as np

from tests.session.tab import Tab
from ui.files.lessons import lessons


class Student:
    def __init__(self, slug):
        self.lesson = lessons()[slug]
        self.page = self.lesson.page
        self.tab = Tab(self.page, lesson=slug)

    @property
    def view(self):
        self.tab.finish_work()
        return self.tab.visitor.view()

    @property
    def explanation(self):
        strip = self.tab.finish_work()["lesson"]
        return strip["explanation"] or strip["reminder"]

    @property
    def is_explained(self):
        return self.lesson.task not in self.explanation

    def send(self, **edit):
        assert self.tab.send(edit)["notice"] == ""

    def is_told(self, label):
        assert f"“{label}”" in self.lesson.task

    def set(self, label, value):
        """Works a control in the sidebar: a method's option, or a dial of the data."""
        control = self.tab.control(label)
        self.is_told(label)
        if control["folded"]:
            self.is_told("More settings")
        if control["kind"] == "choice":
            self._choose(control, value)
        else:
            self.send(type="control", key=control["key"], value=value)

    def _choose(self, control, title):
        self.is_told(title)
        (slug,) = (slug for slug, name in control["choices"] if name == title)
        self.send(type="control", key=control["key"], value=slug)

    def new_sample(self):
        self.is_told("New sample")
        self.send(type="sample")

    def pick_data(self, title):
        self._choose(self.tab.control("Data"), title)

    def accept(self, label):
        self.is_told(label)
        (offer,) = (each for each in self.tab.finish_work()["verdict"]["offers"] if each["label"] == label)
        self.send(type="options", options=offer["options"])

    def open_tab(self, title):
        self.is_told(title)
        (slug,) = (each["slug"] for each in self.tab.reply["tabs"] if each["title"] == title)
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
