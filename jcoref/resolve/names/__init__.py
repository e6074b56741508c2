"""Names: how they are spelled, and the links that they make across stories."""
