"""What outlives the process: the database, Redis and the journal."""
