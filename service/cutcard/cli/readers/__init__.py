"""The commands for a reader's installer."""
