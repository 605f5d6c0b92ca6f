"""Arithmetic that the atoms and the language model share: int8 products, on every core."""
