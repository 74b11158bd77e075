"""Encrypts records at the store's boundary, for as long as they could tell a secret card."""
