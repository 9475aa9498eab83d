"""Readers, what they were sent, and translations."""
