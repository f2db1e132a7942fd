"""Source text as immutable records. Nothing here looks beyond one file."""
