"""The routes beside Streamlit's own."""
