"""A word's evidence: near words, leads and usages, and MATCH."""
