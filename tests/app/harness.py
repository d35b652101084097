"""Runs pages through AppTest, beside a tab that holds their visitor."""

from pathlib import Path

import orjson
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

from tests.session.tab import Tab

APP = Path(__file__).parents[2] / "app.py"
# As under `st.App`. AppTest would take pages/ for Streamlit's older kind of navigation, and skip app.py.
PagesManager.is_pages_directory_enabled = False


def open_page(page, **query):
    app = AppTest.from_file(APP, default_timeout=60)
    app.tab = Tab(page, **query)
    return run(app.run().switch_page(f"pages/{page}.py"))


def _channel(app):
    parts = (each.proto for each in app.get("bidi_component"))
    return next(part for part in parts if part.component_name == "separatrix_channel")


def run(app, *, asking_for_dialog=False, **said):
    """A rerun with the channel's state, which AppTest has no way of its own to send."""
    states, channel = app._tree.get_widget_states(), _channel(app).id
    state = {"said": {"token": app.tab.token, **said}}
    states.widgets.add(id=channel, json_value=orjson.dumps(state).decode())
    if asking_for_dialog:
        trigger = '[{"event": "dialog", "value": true}]'
        states.widgets.add(id=_make_trigger_id(channel, "events"), json_trigger_value=trigger)
    app._run(states)
    assert not app.exception
    return app


def script_state(app):
    """What the script told the stage last."""
    return orjson.loads(_channel(app).bytes)


def open_dialog(app):
    return run(app, asking_for_dialog=True)


def scenes_of(app):
    return app.tab.visitor.scenes


def send(app, *edits):
    return app.tab.send(*edits)


def reply_of(app):
    return send(app, {"type": "refresh"})


def widget(widgets, label):
    (found,) = (each for each in widgets if each.label == label)
    return found
