"""An imitation of Streamlit Community Cloud: an outer page that frames the app under /~/+/."""

from tests.browser.driver import Tab, free_port
from tests.deploy.nginx import nginx

SITE = """
server {
    listen 127.0.0.1:%d;
    location /~/+/ {
        proxy_pass http://127.0.0.1:%d/;
        proxy_http_version 1.1;
        proxy_set_header Upgrade $http_upgrade;
        proxy_set_header Connection $http_connection;
        proxy_set_header Host $http_host;
    }
    %s
    location / {
        root .;
        try_files /outer.html =404;
    }
}
"""
BLOCKED = "location /~/+/separatrix/line { return 403; }"
# Streamlit tells its host of each page and query that it knows of, and the host shows them.
OUTER_PAGE = """<!doctype html>
<body style="margin: 0">
<iframe style="position: fixed; width: 100%; height: 100%; border: 0" allow="clipboard-write; fullscreen"
  sandbox="allow-forms allow-modals allow-popups allow-popups-to-escape-sandbox allow-same-origin
           allow-scripts allow-downloads"></iframe>
<script>
  document.querySelector("iframe").src = `/~/+${location.pathname}${location.search}`;
  const show = (address) => history.replaceState(null, "", address);
  onmessage = ({ data }) => {
    if (data.type === "SET_CURRENT_PAGE_NAME") show(`/${data.currentPageName}${location.search}`);
    if (data.type === "SET_QUERY_PARAM") show(location.pathname + data.queryParams);
  };
</script>
"""


def cloud_around(server, folder, transport):
    port = free_port()
    (folder / "outer.html").write_text(OUTER_PAGE)
    return nginx(SITE % (port, server.port, BLOCKED * (transport == "blocked")), port, folder)


class FramedTab(Tab):
    """`page` is the outer page, with the address bar and the keyboard. `app` is the frame."""

    def _find_app(self):
        return self.page.frame_locator("iframe")
