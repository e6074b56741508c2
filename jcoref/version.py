"""The version of jcoref."""

VERSION = "0.1.0"
