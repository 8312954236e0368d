"""Bounds: how do k, N and β set the bound, and how much data do I need?"""

from gemviz.fields import ChoiceField
from gemviz.ui.controls import control
from gemviz.ui.page import page
from gemviz.ui.views import bounds

TOPIC = ChoiceField(
    name="section",
    label="Topic",
    help="Only the comparison with a test set uses a dataset.",
    default="calculator",
    options={
        "calculator": "Calculator",
        "holdout": "Why not hold out a test set?",
        "planner": "Planner",
    },
)

# Each topic puts its own controls in the sidebar.
with page("bounds", controls=()) as settings:
    match control(TOPIC, buttons=True, labelled=False):
        case "calculator":
            bounds.show_calculator()
        case "holdout":
            bounds.show_holdout(settings)
        case "planner":
            bounds.show_planner()
