"""Runs pages through AppTest, with edits sent as the stage sends them."""

from pathlib import Path

import orjson
from streamlit.testing.v1 import AppTest

APP = Path(__file__).parents[2] / "app.py"


def open_page(page, **query):
    app = AppTest.from_file(APP, default_timeout=60)
    app.switch_page(f"pages/{page}.py")
    app.query_params.update({key: str(value) for key, value in query.items()})
    return run(app)


def run(app):
    app.run()
    assert not app.exception
    return app


def visitor_of(app):
    return app.session_state["visitor"]


def reply_of(app):
    """What the stage was given last."""
    return orjson.loads(visitor_of(app).reply[1])


def send(app, *edits):
    reply = reply_of(app)
    numbered = [
        {"page": reply["page"], "seq": seq, **edit} for seq, edit in enumerate(edits, reply["ack"] + 1)
    ]
    app.session_state["stage"] = {"message": {"session": reply["session"], "edits": numbered}}
    return reply_of(run(app))


def widget(widgets, label):
    (found,) = (each for each in widgets if each.label == label)
    return found
