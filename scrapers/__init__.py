"""Reading the web: one file a source type, and the crawl that they share. Knows no database."""
