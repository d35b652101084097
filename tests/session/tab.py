"""A tab without a browser: it sends edits and applies replies as the stage does."""

import secrets
from urllib.parse import urlencode

import orjson

from ui.session.backup import LONGEST_PIECE
from ui.session.line import Connection


def applied(heard, changes):
    """All that the server has said, once one more reply is in."""
    heard = changes if changes["whole"] else heard | changes
    if patch := heard.pop("patch", None):
        heard["points"] = {name: _patched(column, patch, name) for name, column in heard["points"].items()}
    return heard


def _patched(column, patch, name):
    if column is None:
        return None
    changed = dict(zip(patch["rows"], patch[name], strict=True))
    return [changed[row] if row in changed else column[row] for row in range(patch["count"])]


class Tab:
    def __init__(self, location="perceptron", query="", **parameters):
        self.name, self.token, self.line = secrets.token_hex(4), None, Connection()
        self.reply = {"number": 0, "ack": 0}
        self.send({"type": "open", "location": location, "query": query or urlencode(parameters)})

    @property
    def visitor(self):
        return self.line.visitor

    @property
    def points(self):
        return self.visitor.scenes.points(self.reply["page"])

    def message(self, *edits):
        numbered = [edit | {"seq": seq} for seq, edit in enumerate(edits, self.reply["ack"] + 1)]
        return {"token": self.token, "tab": self.name, "has": self.reply["number"], "edits": numbered}

    def deliver(self, *messages):
        """Gives the reply as it travels."""
        self.line.receive(messages)
        self.sent = self.line.reply()
        changes = orjson.loads(self.sent)
        if "refusal" not in changes:
            self.reply = applied(self.reply, dict(changes))
            self.token = self.reply["token"]
        return changes

    def send(self, *edits):
        self.deliver(self.message(*edits))
        return self.reply

    def control(self, label):
        sidebar = self.reply["sidebar"]
        controls = [sidebar["source"], *sidebar["data"], *sidebar["method"]]
        return next((each for each in controls if each["label"] == label), None)

    def set(self, label, value, **more):
        return self.send({"type": "control", "key": self.control(label)["key"], "value": value, **more})

    def go(self, location):
        return self.send({"type": "go", "location": location})

    def finish_work(self):
        while self.reply["progress"] is not None:
            self.send({"type": "work"})
        return self.reply

    def export(self, kind, step=None):
        pieces = [self.send({"type": "export", "kind": kind, "step": step, "ticket": 1})["file"]]
        while pieces[-1]["share"] < 1:
            pieces.append(self.send({"type": "more"})["file"])
        return "".join(piece["text"] for piece in pieces).encode()

    def handover(self):
        """The edits that give the tab's backup to a server that does not know it."""
        text = orjson.dumps({name: self.reply[name] for name in ("base", "backup")}).decode()
        pieces = enumerate(text[at : at + LONGEST_PIECE] for at in range(0, len(text), LONGEST_PIECE))
        restore = {"type": "restore", "location": self.reply["location"], "query": ""}
        return [*({"type": "piece", "index": index, "text": piece} for index, piece in pieces), restore]

    def move_to_another_server(self):
        edits, self.line, self.token = self.handover(), Connection(), "unknown"
        assert self.send()["blank"]
        return self.send(*edits)
