"""Several classifiers on the same points. Each step of the player adds one."""

from collections.abc import Mapping
from functools import partial

from ...kit.calls import Contender
from ...kit.traces import Marks
from ...view import Method
from . import fit, frames, panels, report


def page_for(contenders: Mapping[str, Contender]) -> Method:
    return Method(
        slug="compare",
        title="Compare",
        name="Side by side",
        blurb="Overlay methods, and resample.",
        data="blobs",
        options=fit.options(contenders),
        prepare=partial(fit.prepare, contenders),
        call=partial(fit.call, contenders),
        steps=lambda view: list(range(len(view.run.entries) + 1)),
        slow_work=fit.slow_work,
        plane=frames.plane,
        card=frames.step_card,
        marks=lambda view, step: Marks(),
        verdict=report.verdict,
        tabs=panels.TABS,
        notes=report.notes,
        backdrop=frames.backdrop,
        tables=report.tables,
        step_table=report.method_table,
        step_table_title="Methods",
        point_columns=report.point_columns,
        facts=report.facts,
        calls=report.calls,
    )
