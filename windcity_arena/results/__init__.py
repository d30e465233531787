"""The results folder: logs on disk, the manifest, standings and ratings."""
