"""Our arrays as Dask's chunks. Dask's entry points name `registry` and `backend`."""
