"""MATCH: which of a word's senses a definition belongs to."""
