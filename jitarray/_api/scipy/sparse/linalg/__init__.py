"""The functions of scipy.sparse.linalg."""
