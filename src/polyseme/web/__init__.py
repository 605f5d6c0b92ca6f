"""The workbench: pages and a JSON API over a model, a review and a study."""
