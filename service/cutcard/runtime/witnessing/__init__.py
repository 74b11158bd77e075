"""Keeps the store log, and has witnesses cosign it. No table waits for any of this."""
