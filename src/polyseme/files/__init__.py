"""Plain files: whole-file writes, archives and tables."""
