"""`classifier(...)` is `Method(...)` with what suits any model that has `scores` already filled in."""

from functools import partial

from ...view import Method
from .labelled import labelled
from .options import QUADRATIC, SHARED
from .own_line import own_tab
from .plane import painted, ringed_by
from .probe import probe_tab
from .report import classifier_facts, classifier_tables, iterate_table, predictions
from .spots import spot_notes
from .truth import true_boundary

classifier = partial(
    Method,
    data="blobs",
    options=(QUADRATIC, *SHARED),
    prepare=labelled,
    plane=lambda view, step: painted(view, view.iterate(step)),
    marks=lambda view, step: ringed_by(view, view.iterate(step)),
    tabs=(probe_tab(), own_tab()),
    notes=spot_notes,
    backdrop=true_boundary,
    tables=classifier_tables,
    step_table=iterate_table,
    point_columns=lambda view, step: predictions(view, view.iterate(step)),
    facts=classifier_facts,
)
