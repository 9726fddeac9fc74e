"""The public functions: one module for each chapter of the standard, then the extras."""
