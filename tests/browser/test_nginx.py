"""deploy/nginx.conf in front of two processes."""

import gzip
import re
import socket
import urllib.request
from collections import Counter

import pytest
from websockets.sync.client import connect

from tests.browser.driver import ROOT, Server, forgive_the_outage, free_port
from tests.deploy.nginx import nginx
from tests.deploy.transfers import saved_points, upload_points
from ui.stage.assets import bundle, bundle_name


@pytest.fixture(scope="module")
def processes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STREAMLIT_SERVER_COOKIE_SECRET", "shared by the tests' processes")
        with Server() as first, Server() as second:
            yield {str(process.port): process for process in (first, second)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("nginx")


@pytest.fixture(scope="module")
def site(processes, folder):
    port = free_port()
    ours = dict(zip(["8601", "8602", "8080"], [*processes, f"127.0.0.1:{port}"], strict=True))
    ours["/var/cache/nginx-separatrix"] = str(folder / "cache")
    shipped = (ROOT / "deploy" / "nginx.conf").read_text()
    with nginx(re.sub("|".join(ours), lambda found: ours[found[0]], shipped), port, folder) as url:
        yield url


def process_of(tab):
    return next(each["value"] for each in tab.context.cookies() if each["name"] == "separatrix_process")


def process_given(site, cookie=""):
    """Opens a WebSocket, and returns the port of the process that took it."""
    address = f"{site.replace('http', 'ws')}/separatrix/line"
    with connect(address, additional_headers={"Cookie": cookie}, proxy=None) as connection:
        cookies = " ".join(connection.response.headers.get_all("Set-Cookie"))
    return re.search(r"separatrix_process=(\d+)", cookies)[1]


def test_a_class_behind_one_address_is_spread(site, processes):
    counts = Counter(process_given(site, f"separatrix_browser={student}") for student in range(100))
    assert min(counts[port] for port in processes) >= 20


def test_each_browser_gets_its_own_name_and_all_its_tabs_one_process(site):
    def cookie():
        with urllib.request.urlopen(site) as page:
            return page.headers["Set-Cookie"].partition(";")[0]

    first, second = cookie(), cookie()
    assert first != second
    assert len({process_given(site, first) for _ in range(20)}) == 1


def test_a_cookie_leads_only_to_a_listed_process(site, processes):
    for port in processes:
        assert process_given(site, f"separatrix_browser=same; separatrix_process={port}") == port
    with socket.create_server(("127.0.0.1", 0)) as unlisted:
        assert process_given(site, f"separatrix_process={unlisted.getsockname()[1]}") in processes


def test_static_files_arrive_compressed_and_nginx_keeps_them(site, folder):
    request = urllib.request.Request(
        f"{site}/separatrix/{bundle_name()}", headers={"Accept-Encoding": "gzip"}
    )
    with urllib.request.urlopen(request) as answer:
        compressed = answer.read()
    assert gzip.decompress(compressed) == bundle()
    assert any(path.read_bytes().endswith(compressed) for path in (folder / "cache").iterdir())


def test_the_largest_upload_passes_and_stays_off_the_disk(new_tab, site, folder):
    tab = upload_points(new_tab(site).open("logistic"), 4000, size=100_000_000)
    assert tab.uses_our_socket
    assert len(saved_points(tab)) == 4000
    assert "temporary file" not in (folder / "error.log").read_text()


def test_a_visitor_whose_process_stops_carries_on_also_once_it_is_back(new_tab, site, processes):
    tab = upload_points(new_tab(site).open("logistic"), 30)
    tab.click(0.9, 0.1)
    points = saved_points(tab.shows(points=31))
    stopped = processes[process_of(tab)]
    stopped.stop()
    tab.click(0.8, 0.1)
    assert saved_points(tab.shows(points=32))[:31] == points
    assert processes[process_of(tab)] is not stopped
    upload_points(tab, 20)
    stopped.start()
    assert len(saved_points(upload_points(tab, 25))) == 25
    forgive_the_outage(tab)
    assert not any("Traceback" in process.log for process in processes.values())
