"""Where the stages run: in worker processes, on a Dask cluster, or not at all if the cache has the result."""
