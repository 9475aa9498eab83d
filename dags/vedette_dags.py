"""Vedette's Airflow DAGs."""
