"""Logistic regression by Newton's method."""

from engine.methods.logistic import fit_logistic

from ...kit.calls import Call, Contender
from ...kit.classifier.method import classifier
from ...kit.classifier.spots import spot_notes
from . import fit, frames, panels, report

METHOD = classifier(
    slug="logistic",
    title="Logistic",
    name="Logistic regression",
    blurb="Climb the likelihood with Newton.",
    options=fit.OPTIONS,
    contenders=(Contender("logistic", "Logistic", Call(fit_logistic, {}, fit.PEER)),),
    call=fit.call,
    steps=frames.steps,
    plane=frames.plane,
    beats=frames.beats,
    card=frames.step_card,
    marks=frames.marks,
    verdict=report.verdict,
    tabs=panels.TABS,
    notes=lambda view: fit.budget(view).notes + spot_notes(view),
    handles=panels.handles,
    tables=report.tables,
    step_table=report.step_table,
    facts=report.facts,
)
