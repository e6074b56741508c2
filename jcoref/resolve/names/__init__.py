"""Names: how they are spelled, and the links that they make across stories."""

from jcoref.resolve.names.links import Link, linked_names, propose_links

__all__ = ["Link", "linked_names", "propose_links"]
