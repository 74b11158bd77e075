"""The agent: holds a reader's port on the computer by the table, and feeds its reads to the service."""

from cutcard.agent.agent import Agent

__all__ = ["Agent"]
