"""The commands that run a service and look after its keys, tokens and players."""
