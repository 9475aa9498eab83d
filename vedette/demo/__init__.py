"""The whole loop on a fictional web."""

from vedette.demo.stage import surroundings

__all__ = ["surroundings"]
