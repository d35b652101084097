"""The maximal margin: a sweep as one would do it by hand, the solver's own steps, and the soft margin."""

from ...kit.calls import Contender
from ...kit.classifier.method import classifier
from ...view import Tab
from . import bands, fit, hull_points, interior_point, panels, report, sweep


def film(view: fit.MarginView) -> bands.Film:
    if view.values["soft"]:
        return interior_point.FILM
    by_hand = view.values["animation"] == "sweep" and not view.data.quadratic and view.model is not None
    return sweep.FILM if by_hand else hull_points.FILM


METHOD = classifier(
    slug="margin",
    title="Margin",
    name="The maximal margin",
    blurb="Find the widest empty band.",
    data="gap",
    options=fit.OPTIONS,
    contenders=(
        Contender("margin", "Max margin", fit.HARD, two_class=True),
        Contender("soft", "Soft margin", fit.soft(1.0), two_class=True),
    ),
    right_angles=True,
    call=lambda view: fit.soft(view.values["cost"]) if view.values["soft"] else fit.HARD,
    steps=lambda view: film(view).steps(view),
    plane=lambda view, step: film(view).plane(view, step),
    beats=lambda view, step: film(view).beats(view, step),
    card=lambda view, step: film(view).card(view, step),
    marks=bands.marks,
    verdict=report.verdict,
    tabs=(Tab("search", "Search", lambda view: film(view).panel(view)), *panels.TABS),
    backdrop=bands.backdrop,
    highlighted=bands.rows_on_edge,
    tables=report.tables,
    step_table=lambda view: film(view).table(view),
    point_columns=lambda view, step: report.point_columns(view, step, film(view)),
    facts=report.facts,
)
