"""What analysts do at their desk: the logic that the pages, the API and `vedette search` share."""
