"""EM for Gaussian mixtures. Step 2t−1 is the E step of iteration t, and step 2t its M step."""

from ...view import Method
from . import beats, fit, frames, panels, report, shapes

METHOD = Method(
    slug="mixture",
    title="EM",
    name="EM for mixtures",
    blurb="Find clusters without labels.",
    data="faithful",
    options=fit.OPTIONS,
    prepare=fit.prepare,
    call=fit.call,
    steps=frames.steps,
    plane=frames.plane,
    card=lambda view, step: panels.responsibility_card(view, step) or frames.step_card(view, step),
    beats=beats.beats,
    marks=frames.marks,
    step_name=frames.step_name,
    verdict=report.verdict,
    tabs=panels.TABS,
    notes=lambda view: fit.budget(view).notes,
    backdrop=shapes.backdrop,
    handles=shapes.handles,
    home=shapes.home,
    tables=report.tables,
    step_table=report.step_table,
    point_columns=report.point_columns,
    facts=report.facts,
)
