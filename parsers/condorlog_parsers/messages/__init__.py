"""The messages that bear on verdicts. Every module here has `RULES`, and the catalogue finds it by itself."""
