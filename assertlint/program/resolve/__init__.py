"""What names and expressions mean."""
