"""The command line: it parses options, calls the parts below, and prints their results."""
