"""Leads: the customers, partners and tenders that competitors' news names."""
