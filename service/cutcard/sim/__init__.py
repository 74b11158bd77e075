"""Simulated play: one set of people (`people`), and the ways of putting them at a table.

`direct` plays a table in this process, `studio` plays through the client, `campaign` plays under faults,
and `bench` plays for load. `scripts` plays rounds that are written out card by card.
"""
