"""The state machine that strings random lines into programs."""

import math
from dataclasses import dataclass, field
from random import Random

import hypothesis
from hypothesis import strategies
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from jitarray import _dtypes
from tests.helpers import DTYPES, LENGTHS

from .runner import Run, Setup, device_for, shortened
from .writer import Writer

# "general" keeps to work that needs no build. "mixed" does anything on a device as users get it,
# and the other two force a family of specialised kernels.
KINDS = ("general", "mixed", "cpu", "gpu")
# A program with fewer lines, or with the same ones as another, runs but isn't counted.
LEAST_LINES = 10

# Each group sends small arrays down a path that is meant for large ones.
_LIMITS = [
    {"REUSED_ELEMENTS": 1},
    {"LARGE_GRAPH": 2},
    {"WORTH_A_PASS": 2, "BOX_ELEMENTS": 1, "MAX_BOXES": 12, "MAX_ROLLED_AXES": 2},
    {"MAX_WEIGHT": 14, "CUT_WEIGHT": 10},
    {"STORE_COST": 1},
    {"DEAD_BYTES": 0, "TRACKED_BYTES": 1, "REVIEW_BYTES": 0},
]
_HAND_OVER = {"_SMALL": 8, "_SMALL_CPU_WORK": 0, "_MOST_LAUNCHES": 1}
_SMALL_SIDES = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33]
_LARGE_SIDES = [3, 16, 31, 33, 63, 64, 65, 127, 130, 257]
_LONG = [n for n in LENGTHS if n > 200] + [2047, 2048, 2049, 65535, 65537]
_SEEDS = strategies.integers(0, 2**64 - 1)
_STEPS = {
    "create": 1, "elementwise": 4, "chain": 2, "view": 3, "reinterpret": 1, "assign": 3,
    "assign_advanced": 2, "update": 3, "gather": 2, "join": 1, "reduce": 2, "scan": 1, "sort": 1,
    "scalar": 2, "index_by_scalar": 1, "delete": 2, "read": 2, "roll": 2,
}  # fmt: skip


@dataclass
class Tally:
    """The programs that ran to their end."""

    programs: set[int] = field(default_factory=set)
    lines: int = 0
    failure: tuple[Run, Exception] | None = None


class ProgramFailed(AssertionError):
    """Its message is a script that fails again."""


def _shape(random, large):
    if random.random() >= large:
        rank = random.choice([1, 1, 2, 2, 2, 3, 4])
        sides = _SMALL_SIDES[: {3: 9, 4: 5}.get(rank)]
    elif random.random() < 0.4:
        return (2**18 + 1 if random.random() < 0.03 else random.choice(_LONG),)
    else:
        rank, sides = random.choice([2, 2, 3]), _LARGE_SIDES
    shape = tuple(random.choices(sides, k=rank))
    shape = shape[:1] * rank if random.random() < 0.3 else shape
    return shape if math.prod(shape) < 70_000 else shape[:2]


def _start(random, kind, float64):
    groups = [*_LIMITS, _HAND_OVER] if kind == "mixed" else _LIMITS
    chosen = [group for group in groups if random.random() < 0.5] if random.random() < 0.7 else []
    family, general = kind if kind in ("cpu", "gpu") else None, kind == "general"
    has_float64 = device_for(family, float64).has_float64
    dtypes = [
        name
        for name in (*DTYPES, "float16", "float32", "float64")
        if _dtypes.is_available(_dtypes.canonical("", name), has_float64)
        and not (general and name.startswith(("complex", "float16")))
    ]
    # Few dtypes in one program, so that its arrays can take each other's places.
    dtypes = random.sample(dtypes, random.choice([1, 2, 3]))
    limits = tuple(item for group in chosen for item in group.items())
    shape = _shape(random, large=0.1 if general else 0.6)
    return Writer(Run(Setup(family, limits, float64)), random, shape, dtypes, general)


def _step(name):
    def step(self, seed):
        if self.writer:
            # Hypothesis likes to repeat a value, which shouldn't repeat a line.
            self.writer.random = random = Random(f"{self.salt} {seed} {self.steps}")
            self.steps += 1
            # A rule costs more to draw than to run, so two others go with it, by their weights.
            for each in (name, *random.choices(list(_STEPS), _STEPS.values(), k=2)):
                if self.writer:
                    self.attempt(getattr(self.writer, each))

    step.__name__ = name
    return rule(seed=_SEEDS)(step)


class _Programs(RuleBasedStateMachine):
    """Each rule writes a few lines of a program, and runs them.

    A failure goes to the tally. Hypothesis would shrink it by trying other seeds, which are other
    programs with other kernels to build, where dropping lines is quick.
    """

    def __init__(self, kind, float64, seed, count, tally):
        super().__init__()
        self.kind, self.float64, self.salt = kind, float64, seed
        self.count, self.tally, self.writer, self.steps = count, tally, None, 0

    @initialize(seed=_SEEDS)
    def start(self, seed):
        if len(self.tally.programs) < self.count and not self.tally.failure:
            self.salt = f"{self.kind} {self.salt} {seed} {self.tally.lines}"
            self.writer = _start(Random(self.salt), self.kind, self.float64)
            self.attempt(lambda: [self.writer.create() for _ in range(3)])

    def attempt(self, action):
        try:
            action()
        except Exception as error:
            self.writer.run.close()
            self.tally.failure, self.writer = (self.writer.run, error), None

    def teardown(self):
        if self.writer:
            run = self.writer.run
            lines = tuple(run.lines)
            self.attempt(run.finish)
            run.close()
            if self.writer and len(lines) >= LEAST_LINES:
                self.tally.programs.add(hash((run.setup, lines)))
                self.tally.lines += len(lines)


for _name in _STEPS:
    setattr(_Programs, _name, _step(_name))


def _reproduction(run, error):
    needed, error = shortened(run.setup, run.lines, error)
    lines = "".join(f"    {line}\n" for line in needed)
    return (
        f"{type(error).__name__}: {error}\n\n"
        "from tests.programs.runner import Setup, replay\n"
        f'replay({run.setup}, """\n{lines}""")'
    )


def run_programs(kind, count, seed, tally, float64=True):
    """Run programs of a kind until `tally` has `count`. The first to fail is shortened."""
    while (left := count - len(tally.programs)) > 0:
        settings = hypothesis.settings(
            max_examples=min(left + 20, 300),
            stateful_step_count=10 if kind == "general" else 7,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
            deadline=None,
            database=None,
        )
        seeded = hypothesis.seed(f"{kind} {seed} {tally.lines}")
        machine = seeded(lambda: _Programs(kind, float64, seed, count, tally))
        run_state_machine_as_test(machine, settings=settings)
        if tally.failure:
            raise ProgramFailed(_reproduction(*tally.failure)) from tally.failure[1]
