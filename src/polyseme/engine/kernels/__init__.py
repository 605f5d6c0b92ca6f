"""Compiled arithmetic for the atoms and the language model, and the threads that run it."""
