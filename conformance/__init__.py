"""Runs outside test suites on jitarray."""
