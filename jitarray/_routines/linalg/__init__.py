"""Factorisations. Each takes a stack of matrices: a view with exactly three axes."""
