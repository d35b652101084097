"""Runs nginx on loopback, with all its files in one folder."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

NO_NGINX = "These tests need nginx. Install it (on Debian: apt install nginx-light)."
# One process under the tests' own user. It may not write to the usual temporary folders.
MAIN = """
daemon off;
master_process off;
pid nginx.pid;
error_log error.log warn;
events {}
http {
    access_log off;
    client_body_temp_path spool;
    proxy_temp_path spool;
    fastcgi_temp_path spool;
    scgi_temp_path spool;
    uwsgi_temp_path spool;
    include site.conf;
}
"""


@contextmanager
def nginx(site, port, folder):
    """Serves `site`, which listens on `port`, and yields its address."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_NGINX)
    (folder / "nginx.conf").write_text(MAIN)
    (folder / "site.conf").write_text(site)
    process = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        while not _listens(port):
            assert process.poll() is None, "nginx did not start"
            time.sleep(0.05)
        yield f"http://localhost:{port}"
    finally:
        process.kill()
        process.wait()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
