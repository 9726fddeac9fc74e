"""The functions of scipy.cluster."""
