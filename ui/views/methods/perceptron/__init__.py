"""Rosenblatt's perceptron: one mistake, one update."""

from engine.methods.perceptron import fit_perceptron

from ...kit.calls import Call, Contender
from ...kit.classifier.method import classifier
from ...kit.classifier.plane import followed_rows, ringed_mistakes
from ...kit.classifier.spots import spot_notes
from . import fit, frames, panels, report

METHOD = classifier(
    slug="perceptron",
    title="Perceptron",
    name="The perceptron",
    blurb="Fix one mistake at a time.",
    data="gap",
    options=fit.OPTIONS,
    contenders=(Contender("perceptron", "Perceptron", Call(fit_perceptron, {}, fit.PEER), two_class=True),),
    right_angles=True,
    call=fit.call,
    steps=frames.steps,
    plane=frames.plane,
    beats=frames.beats,
    card=frames.step_card,
    marks=ringed_mistakes,
    verdict=report.verdict,
    tabs=panels.TABS,
    notes=lambda view: fit.budget(view).notes + spot_notes(view),
    highlighted=followed_rows,
    step_table=report.step_table,
    facts=report.facts,
)
