"""Leads and reports."""
