"""Kernels, which decide what a ball looks like."""

from gemviz.kernels.base import FromFunction, Kernel, Product, Sum
from gemviz.kernels.formula import FeatureMap
from gemviz.kernels.standard import (
    RBF,
    Anisotropic,
    Cosine,
    Laplacian,
    Lifted,
    Linear,
    Periodic,
    Polynomial,
)

__all__ = [
    "RBF",
    "Anisotropic",
    "Cosine",
    "FeatureMap",
    "FromFunction",
    "Kernel",
    "Laplacian",
    "Lifted",
    "Linear",
    "Periodic",
    "Polynomial",
    "Product",
    "Sum",
]
