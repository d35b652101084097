"""LDA and QDA. They play as their construction: means, covariances, pooling, densities, boundaries."""

from ...kit.calls import Contender
from ...kit.classifier.method import classifier
from ...kit.classifier.report import classifier_tables, predictions, score_names
from . import fit, frames, panels, report

METHOD = classifier(
    slug="discriminant",
    title="LDA & QDA",
    name="LDA and QDA",
    blurb="Fit Gaussians, then apply Bayes.",
    data="unequal",
    options=fit.OPTIONS,
    contenders=(Contender("lda", "LDA", fit.lda()), Contender("qda", "QDA", fit.qda(), degree=2)),
    prepare=fit.prepare,
    call=fit.call,
    steps=lambda view: list(range(len(frames.stages(view)))),
    plane=frames.plane,
    beats=frames.beats,
    card=frames.step_card,
    marks=frames.marks,
    verdict=report.verdict,
    tabs=panels.TABS,
    tables=lambda view: classifier_tables(view, score_names(view, "δ")),
    step_table=report.class_table,
    step_table_title="Classes",
    # The steps build one fit, so all have the same values.
    point_columns=lambda view, step: predictions(view, view.model),
    facts=report.facts,
)
