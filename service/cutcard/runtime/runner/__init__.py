"""One table's task: it orders inputs, commits their records, and then answers."""
