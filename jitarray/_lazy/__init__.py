"""Records elementwise work, and runs it as fused kernels when a value is needed."""
