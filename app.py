"""The entry point: `streamlit run app.py`."""

from ui.shell.navigation import navigation

navigation().run()
