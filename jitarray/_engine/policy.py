"""The limits on a pending graph, and when a value is stored instead of computed again."""

# A graph's weight counts 1 for an operation and 1 for each 8 bytes of kernel arguments. OpenCL
# guarantees 1,024 bytes, which leaves 128 for the outputs. Recording only adds up the inputs'
# weights, which counts shared nodes twice. So a graph is measured when that estimate passes
# MAX_WEIGHT, and cut if it truly passes CUT_WEIGHT; the gap makes measuring rare.
MAX_WEIGHT = 112
CUT_WEIGHT = 96
LOAD_WEIGHT = 2
MAX_OUTPUTS = 5
ARGUMENT_BYTES = 1024

# Costs are in additions, as in the table of operations.
LOAD_COST = 1
# A broadcast input is computed again for each element of the result, so it must be trivial.
MAX_BROADCAST_COST = 2
# So a roll is stored before it is broadcast, and the rolls in a graph all have its size.
ROLL_COST = MAX_BROADCAST_COST
# About what it costs to write a value to memory and read it back.
STORE_COST = 32

# Inputs that only pending results keep alive may take this much, or as much as all the rest.
DEAD_BYTES = 16 << 20
# Under this many elements, a new buffer costs less than proving that an old one is spare.
REUSED_ELEMENTS = 1 << 12

# From this many elements, a view of a pending array may get a graph of its own.
LARGE_GRAPH = 1 << 18
# How often such views may cover an array: one made from indices alone, and one that reads memory.
_MAX_RESTRIDED_RUNS = {False: 3, True: 1}

# From this many elements a roll stays pending, and a write sets aside the few that are in its way.
WORTH_A_PASS = 1 << 14
# One roll moves at most this many axes.
MAX_ROLLED_AXES = 3
# A graph with rolls is computed in boxes. Each costs Python as much as a pass over these elements.
MAX_BOXES, BOX_ELEMENTS = 64, 1 << 12


def too_much_is_dead(dead: int, live: int, capacity: int) -> bool:
    """Whether to free dead inputs. They must leave room for the results that replace them."""
    return dead > min(max(DEAD_BYTES, live), (capacity - live) // 2)


def worth_restriding(size: int, viewed: int, runs: float, reads: bool) -> bool:
    """Whether to compute a view's elements apart from its storage, which then takes no memory."""
    return size >= LARGE_GRAPH and 0 < viewed <= size and runs < _MAX_RESTRIDED_RUNS[reads]


def too_many_boxes(boxes: int, rolls: int, size: int) -> bool:
    """Whether to store one of a graph's rolls."""
    return rolls > 1 and boxes > min(MAX_BOXES, size // BOX_ELEMENTS)


def worth_an_output(cost: int, runs: float) -> bool:
    """Whether an elementwise kernel should also write a value that is needed later."""
    return cost * runs >= STORE_COST


def worth_a_kernel(cost: int, runs: float) -> bool:
    """Whether such a value deserves a launch of its own. Two passes, as in `var`, never do."""
    return cost * (runs - 2) >= STORE_COST
