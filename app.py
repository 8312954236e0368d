"""Start with `streamlit run app.py`."""

from gemviz.ui.navigation import navigation

navigation().run()
