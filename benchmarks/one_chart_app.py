"""The floor for a first paint."""

import streamlit as st

st.plotly_chart({"data": [{"x": [0, 1], "y": [0, 1]}]})
