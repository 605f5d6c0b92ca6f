"""A model's folder, the result cache, and their hashes."""
