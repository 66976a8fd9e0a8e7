"""`collect`, `why` and `watch`: what deals with a running pool. Nothing else runs an HTCondor command."""
