"""The functions of scipy.spatial."""
