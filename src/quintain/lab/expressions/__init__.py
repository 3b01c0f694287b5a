"""The small, bounded language of claims and chart series: Python's syntax, exact numbers, and nothing executed."""

from quintain.lab.expressions.evaluator import Evaluator
from quintain.lab.expressions.syntax import Definition, Expression, Template, Vocabulary
from quintain.lab.expressions.values import Function, Percent, Record, Series, UndefinedError, Value, Word, show

__all__ = [
    "Definition",
    "Evaluator",
    "Expression",
    "Function",
    "Percent",
    "Record",
    "Series",
    "Template",
    "UndefinedError",
    "Value",
    "Vocabulary",
    "Word",
    "show",
]
