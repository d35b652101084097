"""Gradient descent on a loss."""

from ...kit.classifier.method import classifier
from ...kit.classifier.plane import followed_rows, ringed_mistakes
from ...kit.steps import thinned
from . import fit, frames, panels, report

METHOD = classifier(
    slug="descent",
    title="Descent",
    name="Gradient descent",
    blurb="Roll down five different losses.",
    options=fit.OPTIONS,
    contenders=(fit.BY_HINGE,),
    call=fit.call,
    steps=lambda view: thinned(len(view.run.steps), 26, 40),
    plane=frames.plane,
    beats=frames.beats,
    card=frames.step_card,
    marks=ringed_mistakes,
    verdict=report.verdict,
    tabs=panels.TABS,
    notes=report.notes,
    highlighted=followed_rows,
    step_table=report.step_table,
    facts=report.facts,
)
