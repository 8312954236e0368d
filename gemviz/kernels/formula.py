"""A feature map typed as text. The text may come from a link, so it is never run as Python."""

import ast
import re
import warnings
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from simpleeval import SimpleEval

from gemviz.arrays import Floats
from gemviz.errors import InputError
from gemviz.kernels.base import Kernel, describe_point

LONGEST_FORMULA = 200
MOST_COORDINATES = 8
FUNCTIONS = {
    "abs": np.abs,
    "atan": np.arctan,
    "atan2": np.arctan2,
    "cos": np.cos,
    "exp": np.exp,
    "log": np.log,
    "max": np.maximum,
    "min": np.minimum,
    "sin": np.sin,
    "sqrt": np.sqrt,
    "tan": np.tan,
    "tanh": np.tanh,
}
# NumPy's operators work in floating point, so that 9**9**9 overflows at once.
_OPERATORS = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_CONSTANTS = {"pi": np.pi, "e": np.e}
# So that a formula can be pasted as the app and the docs print it.
_AS_PRINTED = str.maketrans(
    {"^": "**", "²": "**2", "³": "**3", "π": "pi"} | dict(zip("−×·₁₂", "-**12", strict=True))
)
_INPUT = re.compile(r"x([1-9][0-9]{0,3})")
_DOMAINS = {
    "log": "log needs a positive number",
    "sqrt": "sqrt needs a number that is not negative",
}


def _check(node: ast.expr) -> None:
    """Allow only arithmetic, and say what else was found. Whole numbers become floats."""
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            node.value = float(value)
        case ast.Name(id=name):
            if name not in _CONSTANTS and not _INPUT.fullmatch(name):
                raise InputError(f"“{name}” is not known. The inputs are x1, x2 and so on.")
        case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
            _check(operand)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            _check(left)
            _check(right)
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            if name not in FUNCTIONS:
                raise InputError(f"“{name}” is not a known function. Use {', '.join(FUNCTIONS)}.")
            if len(arguments) != FUNCTIONS[name].nin:
                wanted = "one argument" if FUNCTIONS[name].nin == 1 else "two arguments"
                raise InputError(f"{name} takes {wanted}, not {len(arguments)}.")
            for argument in arguments:
                _check(argument)
        case _:
            raise InputError(
                f"“{ast.unparse(node)}” is not allowed. Use numbers, + − * / ** and functions."
            )


@lru_cache(maxsize=64)
def _parse(formula: str) -> tuple[ast.expr, ...]:
    if len(formula) > LONGEST_FORMULA:
        raise InputError(f"A feature map has at most {LONGEST_FORMULA} characters.")
    if not formula.strip():
        raise InputError("The feature map is empty. Try x1, x2, x1*x2.")
    text = " ".join(formula.translate(_AS_PRINTED).split())
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError) as error:
        reason = str(error.args[0]).split(". Perhaps")[0]
        raise InputError(
            f"The feature map cannot be read ({reason}). Separate coordinates with commas, "
            "and write products with *, as in x1, 2*x2."
        ) from None
    coordinates = tuple(body.elts) if isinstance(body, ast.Tuple | ast.List) else (body,)
    if not 1 <= len(coordinates) <= MOST_COORDINATES:
        raise InputError(f"A feature map has from 1 to {MOST_COORDINATES} coordinates.")
    for coordinate in coordinates:
        _check(coordinate)
    return coordinates


def _evaluate(node: ast.expr, x: Floats) -> Floats:
    def look_up(name: ast.Name) -> Floats | float:
        if name.id in _CONSTANTS:
            return _CONSTANTS[name.id]
        if int(name.id[1:]) > len(x):
            raise InputError(f"The feature map uses {name.id}, but the inputs end at x{len(x)}.")
        return np.asarray(x[int(name.id[1:]) - 1])

    evaluator = SimpleEval(operators=_OPERATORS, functions=FUNCTIONS, names=look_up)
    return np.broadcast_to(evaluator.eval("", previously_parsed=node), x.shape[1:])


def _spell(node: ast.expr) -> str:
    return re.sub(r"(?<=\d)\.0\b", "", ast.unparse(node))


def _first_failure(node: ast.expr, x: Floats) -> str | None:
    """Name the innermost part of `node` that is not finite at the single point x."""

    def value_of(part: ast.expr) -> float:
        with np.errstate(all="ignore"):
            return float(_evaluate(part, x[:, None])[0])

    if np.isfinite(value_of(node)):
        return None
    parts = node.args if isinstance(node, ast.Call) else list(ast.iter_child_nodes(node))
    for part in parts:
        if isinstance(part, ast.expr) and (failure := _first_failure(part, x)):
            return failure
    match node:
        case ast.Call(func=ast.Name(id=name)) if name in _DOMAINS:
            cause = _DOMAINS[name]
        case ast.BinOp(op=ast.Div(), right=divisor) if value_of(divisor) == 0:
            cause = "it divides by zero"
        case ast.BinOp(op=ast.Pow(), left=base) if value_of(base) == 0 or np.isnan(value_of(node)):
            cause = "that power needs a positive base"
        case _:
            cause = "the result is too large"
    return f"{_spell(node)} has no value at the point {describe_point(x)}: {cause}."


@dataclass(frozen=True)
class FeatureMap(Kernel):
    """K(x, y) = φ(x)·φ(y), where `formula` lists φ's coordinates in terms of x1, x2, …"""

    formula: str = "x1, x2, x1*x2"

    def __post_init__(self) -> None:
        if not isinstance(self.formula, str):
            raise InputError(f"A feature map is text such as 'x1, x1*x2', not {self.formula!r}.")
        _parse(self.formula)

    @property
    def coordinate_names(self) -> list[str]:
        return [_spell(node) for node in _parse(self.formula)]

    def features(self, x: Floats) -> Floats:
        return np.array([_evaluate(node, x) for node in _parse(self.formula)])

    def explain_undefined(self, x: Floats) -> str:
        failures = (_first_failure(node, x) for node in _parse(self.formula))
        return next(filter(None, failures), super().explain_undefined(x))
