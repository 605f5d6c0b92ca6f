"""The paper's LSTM models."""
