"""Running language models: kernels, weights and downloads."""
