"""Turns the result into pandas DataFrames that follow the schema. Importing this package does not import pandas."""
