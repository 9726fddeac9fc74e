"""Writes random lines for a program under way. Each line is one operation on views of arrays."""

import math

import numpy as np

from .reference import ROUNDED_BINARY, ROUNDED_COMPLEX, ROUNDED_UNARY

_NAMES = "a b c d e f"
_COMPARISONS = "equal not_equal less less_equal greater greater_equal"
_BITWISE = "bitwise_and bitwise_or bitwise_xor"
_SHARED = f"add add subtract multiply multiply maximum minimum {_COMPARISONS} logical_and"
# For each kind of dtype: functions that the general kernel has, and those that it lacks.
_UNARY = {
    "b": ("logical_not bitwise_invert", "abs sqrt"),
    "i": ("negative positive abs sign square bitwise_invert floor round", "sqrt exp isnan"),
    "f": (
        "negative positive abs sign square sqrt reciprocal floor ceil trunc round isnan isinf "
        "isfinite signbit exp expm1 log log1p tanh",
        " ".join(ROUNDED_UNARY),
    ),
    "c": ("negative conj real imag isnan isfinite round " + " ".join(ROUNDED_COMPLEX[2:]), ""),
}
_BINARY = {
    "b": (f"add multiply maximum {_COMPARISONS} {_BITWISE} logical_or logical_xor", ""),
    "i": (
        f"{_SHARED} {_BITWISE} divide floor_divide remainder "
        "bitwise_left_shift bitwise_right_shift",
        "pow",
    ),
    "f": (
        f"{_SHARED} add subtract multiply divide divide copysign pow",
        "floor_divide remainder nextafter " + " ".join(ROUNDED_BINARY),
    ),
    "c": ("add subtract multiply divide equal not_equal", ""),
}
# The general kernel lacks these for uint64.
_SIGNED_ONLY = ("floor_divide", "remainder", "bitwise_left_shift", "bitwise_right_shift")
_IN_PLACE = {"b": "| & ^", "i": "+ + - * ^ | & // % << >>", "f": "+ + - * /", "c": "+ -"}
_INTEGERS = [0, 1, 1, 2, 3, 3, 5, 7, -1, -3, 64, 127, -128, 255, 2**31, 2**53 + 1]
_FLOATS = [0.5, 0.5, 2.0, 3.0, 4, -1, 0.1, -1.7, 1 / 3, 0.0, -0.0, 1e-3, 1e30, math.inf, math.nan]


def _kind(array):
    return array.dtype.kind.replace("u", "i")


def _key(parts):
    return f"[{', '.join([*parts, '...'])}]"


class Writer:
    """Adds lines to a `Run`. With `general`, only work that the general kernel can do."""

    def __init__(self, run, random, shape, dtypes, general):
        self.run, self.random = run, random
        self.shape, self.dtypes, self.general = shape, dtypes, general

    def _chance(self, probability):
        return self.random.random() < probability

    def _pick(self, options):
        return self.random.choice(options.split() if isinstance(options, str) else list(options))

    def _array(self, suits=lambda array: True):
        """The name and NumPy's value of a random array that suits; a new one if none does."""
        while not (names := [name for name, x in self.run.arrays.items() if suits(x)]):
            self.create()
        name = self._pick(names)
        return name, self.run.arrays[name]

    def _bind(self, expression, name=None):
        self.run.line(f"{name or self._pick(_NAMES)} = {expression}")

    def _new(self, shape, dtype):
        return f"new({shape}, '{dtype}', {self.random.randrange(1000)})"

    def _value(self, expression):
        return self.run.value_of(expression)

    def _slice(self, size, length):
        """A slice that takes `length` of `size` elements."""
        if not length:
            return "0:0"
        step = self._pick([s for s in (1, 1, 1, 2, 3) if (length - 1) * s < size])
        span = (length - 1) * step
        first = self._pick([0, size - span - 1, self.random.randrange(size - span)])
        if self._chance(0.25):
            return f"{first + span}:{first - 1 if first else ''}:{-step}"
        return f"{first}:{first + span + 1}" + (f":{step}" if step > 1 else "")

    def _part(self, shape):
        """The parts of a basic key."""
        parts = []
        for size in shape[: self.random.randint(min(1, len(shape)), len(shape))]:
            if size and self._chance(0.15):
                parts.append(str(self.random.randrange(-size, size)))
            else:
                length = self._pick([size, size, size - 1, size - 1, size // 2, size // 2, 1])
                parts.append(self._slice(size, 0 if self._chance(0.01) else min(size, length or 1)))
            parts += ["None"] * (len(shape) < 4 and self._chance(0.04))
        return parts

    def _operand(self, suits=lambda array: True):
        """An array or a view of one: its text, and NumPy's value."""
        text, array = self._array(suits)
        if self._chance(0.3):
            text += self._pick([_key(self._part(array.shape)), ".T"])
        text = self._maybe_as_bool(text)
        return text, self._value(text)

    def _maybe_as_bool(self, text):
        """Bytes may be viewed as bools, of which any but 0 is true."""
        is_bytes = np.result_type(self._value(text)) in ("int8", "uint8")
        return f"as_bool({text})" if is_bytes and self._chance(0.25) else text

    def _fitting(self, shape, kinds="bifc", exactly=False):
        """An operand that has `shape`, or broadcasts to it."""
        if not exactly and self._chance(0.2):
            shape = tuple(self._pick([1, n]) for n in shape[self.random.randint(0, len(shape)) :])
        size = math.prod(shape)
        arrays = self.run.arrays.items()
        names = [name for name, x in arrays if x.size >= size and _kind(x) in kinds]
        if not names:
            dtypes = [d for d in (*self.dtypes, "int32") if _kind(np.empty(0, d)) in kinds]
            return self._new(shape, self._pick(dtypes or ["bool"]))
        # A view computes its array, so whole arrays are what makes graphs grow.
        whole = [name for name in names if self.run.arrays[name].shape == shape]
        if whole and self._chance(0.6):
            return self._pick(whole)
        name = self._pick(names)
        own = self.run.arrays[name].shape
        if self._chance(0.4):
            name, own = f"{name}.T", own[::-1]
        if len(own) == len(shape) and all(n >= wanted for n, wanted in zip(own, shape)):
            return name + _key(map(self._slice, own, shape))
        return f"m.reshape(m.reshape({name}, (-1,))[{self._slice(math.prod(own), size)}], {shape})"

    def _scalar(self, kind):
        if kind == "b":
            return str(self._chance(0.5))
        if kind == "c" and self._chance(0.5):
            return repr(complex(self._pick(_FLOATS[:9]), self._pick(_FLOATS[:9])))
        return repr(self._pick(_INTEGERS if kind == "i" else _FLOATS))

    def _partner(self, shape, kind, kinds=None):
        """A scalar of a kind, or an array of `kinds`."""
        return self._scalar(kind) if self._chance(0.35) else self._fitting(shape, kinds or kind)

    def _mask(self, shape):
        if self._chance(0.4):
            return self._fitting(shape, "b", exactly=True)
        text = self._fitting(shape, "bif", exactly=True)
        if self._value(text).dtype in ("int8", "uint8"):
            return f"as_bool({text})"
        return f"m.greater({text}, {self._pick([0, 0, 1])})"

    def _indices(self, size, shape):
        """Indices into an axis. They may repeat or be negative, and a few are out of bounds."""
        if len(shape) == 1 and shape[0] <= size and self._chance(0.25):
            return f"m.arange({size})[{self._slice(size, shape[0])}]"
        if len(shape) == 1 and shape[0] < 9 and self._chance(0.3):
            return str([self.random.randint(-size, size) for _ in range(shape[0])])
        source = f"m.astype({self._fitting(shape, 'i', exactly=True)}, 'int64')"
        return f"{source} % {2 * size} - {size}"

    def _advanced_key(self, shape):
        axis = self.random.randrange(len(shape))
        parts = [self._slice(n, self._pick([n, (n + 1) // 2])) for n in shape]
        if self._chance(0.4):
            stop = self.random.randint(axis + 1, len(shape))
            if self._chance(0.5):
                return f"[{self._mask(shape)}]"
            parts[axis:stop] = [self._mask(shape[axis:stop])]
        else:
            count = (self._pick([1, 2, 5, shape[axis], shape[axis]]),)
            parts[axis] = self._indices(shape[axis], (2, *count) if self._chance(0.1) else count)
            if len(shape) > 1 and self._chance(0.4):
                other = self._pick(k for k in range(len(shape)) if k != axis)
                parts[other] = self._pick([self._indices(shape[other], count), "-1"])
        return _key(parts)

    def _function(self, table, kind):
        common, rare = table[kind]
        return self._pick(rare if rare and not self.general and self._chance(0.3) else common)

    def create(self):
        dtype, shape, size = self._pick(self.dtypes), self.shape, math.prod(self.shape)
        start = self.random.randint(-3, 3)
        lazy = [
            f"m.reshape(m.arange({start}, {start + size}), {shape})",
            f"m.reshape(m.astype(m.arange({size}), '{dtype}'), {shape})",
            f"m.astype(m.reshape(m.arange({size}), {shape}), '{dtype}')",
            f"m.astype({self._new(shape, dtype)}, '{dtype}')",
            f"m.full({self._pick([shape, shape, ()])}, {abs(start)}, dtype='{dtype}')",
        ]
        self._bind(self._pick(lazy) if self._chance(0.35) else self._new(shape, dtype))

    def elementwise(self, name=None):
        """One operation; given a `name`, on that array and in its place."""
        x, array = (name, self.run.arrays[name]) if name else self._operand()
        kind, shape, form = _kind(array), array.shape, self.random.random()
        if kind == "b" and self._chance(0.4):
            # Else every chain would end in bools.
            form = 1
        if form < 0.2:
            function = self._function(_UNARY, kind)
            # The sign of a NaN is free, so nothing may look at it.
            if function != "signbit" or not np.isnan(array).any():
                self._bind(f"m.{function}({x})", name)
        elif form < 0.7:
            function = self._function(_BINARY, kind)
            kinds = {"b": "b", "i": "bi", "f": "bif", "c": "bifc"}[kind]
            y = self._partner(shape, kind, kinds if self._chance(0.3) else kind)
            pair = [x, y] if self._chance(0.7) else [y, x]
            if function == "copysign" and np.isnan(self._value(pair[1])).any():
                return
            wide = np.result_type(array, self._value(y)) == np.uint64
            if self.general and wide and function in _SIGNED_ONLY:
                return
            self._bind(f"m.{function}({', '.join(pair)})", name)
        elif form < 0.8:
            self._bind(f"m.where({self._mask(shape)}, {x}, {self._partner(shape, kind)})", name)
        elif form < 0.84 and kind in "if":
            low, high = (self._partner(shape, kind) for _ in range(2))
            # Bounds of another dtype may pass through one that the device lacks.
            common = np.result_type(array, self._value(low), self._value(high))
            if common != np.float64 or self.run.device.has_float64:
                self._bind(f"m.clip({x}, {self._pick([low, low, None])}, {high})", name)
        else:
            targets = [d for d in self.dtypes if kind != "c" or np.dtype(d).kind in "bc"]
            dtype = self._pick([*targets, array.dtype])
            self._bind(f"m.astype({x}, '{dtype}')", name)

    def chain(self):
        name, _ = self._array()
        for _ in range(self._pick([2, 3, 4, 6, 60 if self._chance(0.1) else 5])):
            self.elementwise(name)

    def view(self):
        name, array = self._array()
        shape, ndim = array.shape, array.ndim
        sizes = [n for n in (2, 3, 4, 5, 8) if array.size and not array.size % n]
        views = [name + _key(self._part(shape))] * 4 + [
            f"{name}.T",
            f"m.permute_dims({name}, {tuple(self.random.sample(range(ndim), ndim))})",
            f"m.reshape({name}, {self._pick([(-1,), *[(n, -1) for n in sizes], shape[::-1]])})",
        ]
        if ndim:
            views.append(f"m.flip({name}, axis={self.random.randrange(ndim)})")
        if ndim < 4 and array.size <= math.prod(self.shape):
            views.append(f"m.broadcast_to({name}, {(2, *shape)})")
        if array.dtype.kind == "c":
            views += [f"{name}.real", f"{name}.imag"] * 2
        self._bind(self._pick(views))

    def reinterpret(self):
        name, array = self._array(lambda x: not np.isscalar(x))
        kind, size = _kind(array), array.itemsize
        if kind == "i":
            dtype = np.dtype(self._pick("i u") + self._pick(f"1 2 4 8 {size} {size}"))
        else:
            dtype = np.dtype({"b": "u1", "f": f"i{size}", "c": f"f{size // 2}"}[kind])
        # A wider element must be aligned, which NumPy doesn't ask.
        steps = (array.ctypes.data, *array.strides[:-1])
        if not array.size or any(step % dtype.itemsize for step in steps):
            return
        if kind in "ic":
            self._bind(f"{name}.view('{dtype}')")
        elif not np.isnan(array).any():
            # A lasting view would come to show the bits of a NaN, which are free.
            self._bind(f"m.positive({name}.view('{dtype}'))")

    def _source(self, array, shape):
        """A value to store in `array`."""
        kind = _kind(array)
        kinds = {"b": "bif", "i": "bi", "f": "bif", "c": "bifc"}[kind]
        return self._maybe_as_bool(self._partner(shape, kind, kinds if self._chance(0.3) else kind))

    def _target(self, advanced):
        """The text of a place to write to, NumPy's array, and the shape of the place."""
        # Ours take `s[...] = v`, which NumPy's scalars refuse.
        name, array = self._array(
            lambda x: not np.isscalar(x) and (x.flags.writeable or self._chance(0.05))
        )
        if advanced and array.ndim and array.size:
            text = name + self._advanced_key(array.shape)
        else:
            text = name + _key([] if self._chance(0.2) else self._part(array.shape))
        try:
            return text, array, self._value(text).shape
        except IndexError:
            return text, array, ()

    def assign(self, advanced=False):
        target, array, shape = self._target(advanced)
        self.run.line(f"{target} = {self._source(array, shape)}")

    def assign_advanced(self):
        self.assign(advanced=True)

    def update(self):
        target, array, shape = self._target(self._chance(0.15))
        kind = _kind(array)
        sign, value = self._pick(_IN_PLACE[kind]), self._partner(shape, kind)
        wide = np.result_type(array, self._value(value))
        if self.general and wide == np.uint64 and sign in ("//", "%", "<<", ">>"):
            return
        if wide != np.float64 or self.run.device.has_float64:
            self.run.line(f"{target.removesuffix('[...]')} {sign}= {value}")

    def _element(self):
        name, array = self._array(lambda x: x.size and not np.isscalar(x))
        return f"{name}[{tuple(self.random.randrange(-n, n) for n in array.shape)}]", array

    def scalar(self):
        """Takes an element, gives it a second name, and changes it or an element in place."""
        name, other = self.random.sample(_NAMES.split(), 2)
        element, array = self._element()
        self._bind(element, name)
        self._bind(self._pick([name, name, f"{name}[...]", f"{name}[None]"]), other)
        kind = _kind(array)
        for _ in range(self._pick([1, 2, 3])):
            place = self._pick([name, name, other, self._element()[0]])
            partner = self._pick([name, self._scalar(kind), self._scalar("f")])
            wide = np.result_type(self._value(place), self._value(partner))
            signs = _IN_PLACE[_kind(np.empty(0, wide))]
            # A float that doesn't fit an unsigned element leaves anything there.
            own = self._value(place).dtype.kind
            undefined = wide.kind in {"u": "fc", "i": "c", "f": "c"}.get(own, "")
            if not undefined and (wide != np.float64 or self.run.device.has_float64):
                sign = self._pick("+ - *" if self.general and wide == np.uint64 else signs)
                self.run.line(f"{place} {sign}= {partner}")

    def index_by_scalar(self):
        name, array = self._array(lambda x: x.ndim and x.size)
        self._bind(f"{name}[m.arange({len(array)})[{self.random.randrange(len(array))}]]")

    def gather(self):
        name, array = self._array(lambda x: x.ndim and x.size)
        axis = self.random.randrange(array.ndim)
        size, form = array.shape[axis], self.random.random()
        if form < 0.15:
            self._bind(f"m.take({name}, m.asarray({self._indices(size, (size,))}), axis={axis})")
        elif form < 0.3:
            indices = f"m.asarray({self._indices(size, array.shape)})"
            self._bind(f"m.take_along_axis({name}, {indices}, axis={axis})")
        elif form < 0.4:
            self._bind(f"m.nonzero({name})[{axis}]")
        elif form < 0.5:
            self._bind(f"{name}{[self.random.randrange(n) for n in array.shape]}")
        elif array.size <= 2 * math.prod(self.shape):
            self._bind(self._maybe_as_bool(name) + self._advanced_key(array.shape))

    def join(self):
        x, array = self._operand(lambda x: x.size <= math.prod(self.shape))
        others = (self._fitting(array.shape, exactly=True) for _ in range(self._pick([0, 1, 1, 2])))
        pieces, axis = ", ".join([x, *others]), self.random.randrange(max(1, array.ndim))
        options = [f"m.concat([{pieces}], axis={axis})"] * 3 + [
            f"m.stack([{pieces}], axis={axis})" if array.ndim < 4 else f"m.roll({x}, 1)",
            f"m.roll({x}, {self.random.randint(-9, 9)}, axis={axis if array.ndim else None})",
        ]
        self._bind(self._pick(options))

    def roll(self):
        x, array = self._operand()

        def rolled(text):
            if not array.ndim:
                return f"m.roll({text}, 1)"
            axes = tuple(self.random.choices(range(array.ndim), k=self._pick([1, 1, 2, 3])))
            shifts = tuple(self._pick([1, 1, -1, -1, 0, 2, 7]) for _ in axes)
            return f"m.roll({text}, {shifts}, {axes})"

        first = rolled(rolled(x) if self._chance(0.3) else x)
        other = self._pick([rolled(x), self._fitting(array.shape)])
        self._bind(first if self._chance(0.4) else f"m.add({first}, {other})")

    def reduce(self):
        x, array = self._operand()
        function = self._pick("sum sum mean var max min argmax argmin any all count_nonzero prod")
        axes = self.random.sample(range(array.ndim), self.random.randint(0, array.ndim))
        axis = (axes[0] if function.startswith("arg") else tuple(axes)) if axes else None
        if array.dtype.kind == "c" and function in ("max", "min", "argmax", "argmin"):
            return
        if self.general:
            count = math.prod(array.shape[k] for k in axes) if axes else array.size
            whole = axis is None and _kind(array) != "f" and function in ("sum", "max", "any")
            tiny = array.size <= 4096 and count <= 2048
            if function == "prod" or array.dtype == np.uint64 or not (whole or tiny):
                return
        self._bind(f"m.{function}({x}, axis={axis}, keepdims={self._chance(0.5)})")

    def scan(self):
        x, array = self._operand(lambda x: x.ndim)
        if array.ndim:
            function = "cumulative_" + self._pick("sum sum prod")
            self._bind(f"m.{function}({x}, axis={self.random.randrange(array.ndim)})")

    def sort(self):
        x, array = self._operand(lambda x: x.ndim)
        if array.ndim:
            axis = self.random.randrange(array.ndim)
            descending = array.dtype.kind != "c" and self._chance(0.3)
            self._bind(f"m.{self._pick('sort argsort')}({x}, axis={axis}, descending={descending})")

    def delete(self):
        if len(self.run.arrays) > 1:
            self.run.line(f"del {self._array()[0]}")

    def read(self):
        name, array = self._array()
        if self._chance(0.3):
            self.run.line(f"evaluate({name}, {self._array()[0]})")
        elif array.ndim and array.size and self._chance(0.3):
            self.run.line(f"read({name}{[self.random.randrange(n) for n in array.shape]})")
        else:
            self.run.line(f"read({name}{self._pick(['', _key(self._part(array.shape))])})")
