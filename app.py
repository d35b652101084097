"""The entry point: `streamlit run app.py`."""

import streamlit as st

from ui.server.routes import MIDDLEWARE, lifespan, routes
from ui.shell.frame import show_app


def main() -> None:
    show_app()


if __name__ == "__main__":
    main()
else:
    app = st.App(main, routes=routes(), middleware=MIDDLEWARE, lifespan=lifespan)
