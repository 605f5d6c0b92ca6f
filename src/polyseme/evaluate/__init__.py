"""Scoring definitions: by BLEU against a dictionary, and by blind judging."""
