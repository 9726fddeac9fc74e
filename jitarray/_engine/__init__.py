"""Records operations, decides which kernels run them, and launches those."""
