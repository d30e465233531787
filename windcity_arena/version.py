"""The package's version, apart from its root so that any module may import it."""

__version__ = "2.0.0"
