"""The routes. Each page renders the same data that its JSON endpoint returns."""
