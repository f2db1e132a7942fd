"""What a package offers its users, and how its files are loaded."""
