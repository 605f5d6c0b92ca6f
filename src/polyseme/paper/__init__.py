"""The paper's experiments: its comparison of systems and its two pictures."""
