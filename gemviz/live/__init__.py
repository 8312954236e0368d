"""Explore with no server: the same Python in the visitor's browser, and the build that packs it."""
