"""The report on a period: counted, gathered into themes, edited, written and mailed."""
