"""ATOMS: each vector as a sparse sum of shared atoms, and the senses that they stand for."""
