"""How likely two mentions are to corefer, from what never changes about them."""
