"""Least squares on an indicator matrix. It plays as its construction: Y, each fitted column, the regions."""

from engine.methods.least_squares import fit_least_squares

from ...kit.calls import Call, Contender, Peer
from ...kit.classifier.method import classifier
from ...kit.classifier.options import QUADRATIC, SECTION, SHARED
from . import frames, panels, report

PEER = Peer(
    "sklearn.linear_model",
    "RidgeClassifier(alpha=1e-12)",
    "It codes the classes as ±1 and not as 1 and 0. That changes the coefficients, and not the predictions.",
)
CALL = Call(fit_least_squares, {}, PEER)

METHOD = classifier(
    slug="least_squares",
    title="Least squares",
    name="Least squares",
    blurb="Regress on 0s and 1s.",
    data="clusters",
    options=(QUADRATIC, SECTION, *SHARED),
    contenders=(Contender("least_squares", "Least squares", CALL),),
    call=lambda view: CALL,
    steps=frames.steps,
    plane=frames.plane,
    beats=frames.beats,
    card=frames.step_card,
    marks=frames.marks,
    verdict=report.verdict,
    tabs=panels.TABS,
    tables=report.tables,
    step_table=report.step_table,
    point_columns=report.point_columns,
    facts=report.facts,
)
