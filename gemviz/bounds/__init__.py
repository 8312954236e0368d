"""Risk bounds, as functions of plain numbers."""

from gemviz.bounds.scenario import risk_interval, risk_upper_bound

__all__ = ["risk_interval", "risk_upper_bound"]
