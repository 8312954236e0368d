"""The app's pages and their routes."""

import streamlit as st
from streamlit.navigation.page import Page

TITLES = {
    "explore": "Explore",
    "compare": "Compare kernels",
    "coverage": "Test the guarantee",
    "bounds": "Bounds",
    "randomized": "Noisy labels",
    "data": "Your data",
    "lessons": "Lessons",
}


def script(route: str) -> str:
    return f"pages/{route}.py"


def navigation() -> Page:
    pages = [
        st.Page(script(route), title=title, default=route == "explore")
        for route, title in TITLES.items()
    ]
    return st.navigation(pages, position="top")
