"""Array operations on views: each records lazy nodes or launches kernels."""
