"""Measures condorlog against its speed targets. Run `make bench`, or `python -m bench --help`."""
