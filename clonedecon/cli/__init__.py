"""The `clonedecon` command."""

from clonedecon.cli.commands import app

__all__ = ["app"]
