"""Sparse arrays and matrices, in CSR, CSC and COO form."""
