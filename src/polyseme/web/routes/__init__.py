"""The addresses. Each page is a template over the very data that its JSON twin returns."""
