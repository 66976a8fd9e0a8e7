"""One module for each daemon that is followed, under the name that the daemon has in `model/daemons.py`."""
