"""Running unattended: the schedule, Airflow, backups and housekeeping."""
