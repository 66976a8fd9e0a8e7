"""Grammars for what HTCondor writes: text in, kind and fields out. Private to condorlog."""
