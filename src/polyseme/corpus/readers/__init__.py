"""One reader for each format of document. Each gives `Block`s."""
