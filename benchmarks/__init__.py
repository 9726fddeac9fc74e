"""Times jitarray beside its peers."""

import os

# SciPy reads this on import.
os.environ["SCIPY_ARRAY_API"] = "1"
# JAX would otherwise take most of the GPU's memory from the others.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
