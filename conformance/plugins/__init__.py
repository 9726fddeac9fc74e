"""pytest plugins that point outside suites at jitarray, without editing them."""
