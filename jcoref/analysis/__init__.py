"""Text becomes mentions, roles, slots and vectors. Pure functions, no database."""
