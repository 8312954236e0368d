"""The least that Streamlit can do to show a Plotly chart."""

import plotly.graph_objects as go
import streamlit as st

st.plotly_chart(go.Figure())
