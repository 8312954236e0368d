"""Start with `streamlit run app.py`."""

from gemviz.ui import navigation
from gemviz.ui.components import preload

page = navigation()
preload(charts=page.url_path != "")
page.run()
