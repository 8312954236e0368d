"""Start with `streamlit run app.py`."""

from gemviz.ui.components import preload
from gemviz.ui.entry import navigation

page = navigation()
preload(charts=page.url_path != "")
page.run()
