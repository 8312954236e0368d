"""Where examples come from: generators, bundled sets and tables."""

from gemviz.data.catalogue import load_sample
from gemviz.data.sample import Sample

__all__ = ["Sample", "load_sample"]
