"""Turns the result into output: pages for the terminal and the notebook, and exports."""
