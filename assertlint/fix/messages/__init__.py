"""Messages for asserts that have none, from a few templates."""

from assertlint.fix.messages.compose import introduced, message_for, requirements

__all__ = ["introduced", "message_for", "requirements"]
