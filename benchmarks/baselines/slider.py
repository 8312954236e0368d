"""The least that Streamlit can do in answer to a slider."""

import streamlit as st

st.metric("Value", st.slider("Value", 0, 100, 50))
