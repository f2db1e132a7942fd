"""What one function guarantees about its own plain variables."""
