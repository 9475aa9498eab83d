"""The model's report: how it learned, how good it is, what its weights are worth, and pruning."""
