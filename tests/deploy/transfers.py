"""An upload and a download, which travel beside the WebSocket and so are the first to break in a proxy."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np


def upload_points(tab, count, size=0, digits=3):
    """Loads a table of `count` points, which a column of notes pads to nearly `size` bytes."""
    note = "n" * max(1, size // count - 20)
    x = np.random.RandomState(0).randn(count, 2)
    rows = [f"{u:.{digits}f},{v:.{digits}f},{'ab'[i % 2]},{note}" for i, (u, v) in enumerate(x)]
    # Playwright takes long to hand over a large buffer, and refuses the largest.
    with TemporaryDirectory() as folder:
        (file := Path(folder, "data.csv")).write_text("\n".join(["u,v,class,note", *rows]))
        tab.upload(file)
        tab.press("Load the points")
    return tab.shows(points=count)


def download(tab, label):
    with tab.page.expect_download() as started:
        tab.press(label)
    return started.value.path()


def saved_points(tab):
    return json.loads(download(tab, "Save").read_bytes())["points"]
