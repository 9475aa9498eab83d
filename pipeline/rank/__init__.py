"""The `train` and `score` stages, and what analysts see of the model."""
