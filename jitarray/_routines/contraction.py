"""Sums of products over labelled axes, two operands at a time."""

import math
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

from .. import _layout
from .._engine.nodes import View
from .._engine.record import copy
from . import reduce
from .elementwise import apply
from .matmul import matmul
from .shape import reshape

Labels: TypeAlias = tuple[str, ...]


class _Term(NamedTuple):
    """An operand with a distinct label on each axis."""

    view: View
    labels: Labels

    def arranged(self, labels: Sequence[str]) -> View:
        """A view with these axes. A label that the term lacks gets an axis of size 1."""
        axes = dict(zip(self.labels, zip(self.view.shape, self.view.strides)))
        chosen = [axes.get(label, (1, 0)) for label in labels]
        return self.view.restride(tuple(n for n, _ in chosen), tuple(s for _, s in chosen))

    def summed(self, kept: Collection[str]) -> "_Term":
        """The sum over every label but those kept."""
        axes = [k for k, label in enumerate(self.labels) if label not in kept]
        if not axes:
            return self
        total = reduce.fold("sum", self.view, self.view.dtype, axes)
        return _Term(total, tuple(label for label in self.labels if label in kept))


def _term(view: View, labels: Labels) -> _Term:
    """An operand's diagonal along repeated labels. Axes of size 1 go, and so they broadcast.

    The others are put in the order of their memory, so that most groups merge without a copy.
    """
    sizes: dict[str, int] = {}
    strides = dict.fromkeys(labels, 0)
    for label, size, stride in zip(labels, view.shape, view.strides):
        if sizes.setdefault(label, size) != size:
            raise ValueError(f"einsum: the axes labelled {label!r} differ in shape {view.shape}")
        strides[label] += stride
    kept = tuple(label for label, size in sizes.items() if size != 1)
    if not view.whole and all(strides[label] for label in kept):
        kept = tuple(sorted(kept, key=lambda label: -abs(strides[label])))
    shape, steps = tuple(sizes[k] for k in kept), tuple(strides[k] for k in kept)
    return _Term(view.restride(shape, steps), kept)


def _product(
    a: _Term, b: _Term, kept: Collection[str], sizes: dict[str, int], layout: Labels
) -> _Term:
    """The product, whose axes follow `layout` as far as that costs nothing."""

    def place(label: str) -> int:
        return layout.index(label) if label in layout else len(layout)

    rows = [label for label in a.labels if label not in b.labels]
    columns = [label for label in b.labels if label not in a.labels]
    stack = [label for label in a.labels if label in b.labels and label in kept]
    inner = [label for label in a.labels if label in b.labels and label not in kept]
    if not (rows and columns and inner):
        # Without a matrix on each side, one fused pass does it and copies nothing.
        first, second = (a, b) if a.view.size >= b.view.size else (b, a)
        labels = tuple(dict.fromkeys(first.labels + second.labels))
        labels = labels if inner else tuple(sorted(labels, key=place))
        return _Term(apply("multiply", a.arranged(labels), b.arranged(labels)), labels).summed(kept)
    if place(columns[0]) < place(rows[0]):
        a, b, rows, columns = b, a, columns, rows

    def matrices(term: _Term, *groups: list[str]) -> View:
        shape = tuple(math.prod(sizes[label] for label in group) for group in groups)
        return reshape(term.arranged([label for group in groups for label in group]), shape)

    product = matmul(matrices(a, stack, rows, inner), matrices(b, stack, inner, columns))
    labels = (*stack, *rows, *columns)
    return _Term(reshape(product, tuple(sizes[label] for label in labels)), labels)


def _needed(terms: list[_Term], output: Labels, *but: int) -> set[str]:
    return set(output).union(*(term.labels for k, term in enumerate(terms) if k not in but))


def _next_pair(
    terms: list[_Term], first: int, output: Labels, sizes: dict[str, int]
) -> tuple[int, int]:
    """The pair, from term `first` on, whose product frees most memory, then takes least work.

    Outer products go last.
    """

    def cost(pair: tuple[int, int]) -> tuple[bool, int, int]:
        a, b = (terms[k] for k in pair)
        labels = {*a.labels, *b.labels}
        size = math.prod(sizes[label] for label in labels & _needed(terms, output, *pair))
        growth = size - a.view.size - b.view.size
        outer = growth > 0 and set(a.labels).isdisjoint(b.labels)
        return outer, growth, math.prod(sizes[label] for label in labels)

    return min(combinations(range(first, len(terms)), 2), key=cost)


def layout_like(views: Sequence[View], inputs: Sequence[Labels], output: Labels) -> Labels:
    """The output's labels, slowest first, in a result that lies in memory as the operands do."""
    labels = (*output, *sorted({label for each in inputs for label in each} - set(output)))
    spread = [_term(view, own).arranged(labels) for view, own in zip(views, inputs)]
    order = _layout.memory_order(*((x.shape, x.strides) for x in spread))
    return output if order is None else tuple(labels[k] for k in order if k < len(output))


def contract(
    views: Sequence[View], inputs: Sequence[Labels], output: Labels, layout: Labels,
    path: Sequence[Sequence[int]] = (),
) -> View:  # fmt: skip
    """The product of views of one dtype, summed over the labels that `output` lacks.

    Each step of `path` takes some terms from the list, and appends their product. The result's
    axes lie in memory in the order of `layout` if that takes no copy.
    """
    terms = [_term(view, labels) for view, labels in zip(views, inputs)]
    sizes: dict[str, int] = {}
    for term in terms:
        for label, size in zip(term.labels, term.view.shape):
            if sizes.setdefault(label, size) != size:
                shapes = ", ".join(str(view.shape) for view in views)
                which = repr(label) if label.isalpha() else "'...'"
                raise ValueError(f"einsum: shapes {shapes} differ along {which}")
    terms = [term.summed(_needed(terms, output, k)) for k, term in enumerate(terms)]
    for step in (*path, range(len(terms))):
        others = [term for k, term in enumerate(terms) if k not in step]
        terms = others + [term for k, term in enumerate(terms) if k in step]
        while len(terms) > len(others) + 1:
            i, j = _next_pair(terms, len(others), output, sizes)
            product = _product(terms[i], terms[j], _needed(terms, output, i, j), sizes, layout)
            terms = [term for k, term in enumerate(terms) if k not in (i, j)] + [product]
    result = terms[0].arranged(output)
    # A sum over axes of size 1 is still a sum, and so no view.
    aliased = result.storage is views[0].storage and not set(inputs[0]) <= set(output)
    return copy(result) if aliased else result
