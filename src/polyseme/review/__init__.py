"""What people decide about definitions: reviews of drafts, and the labels of a blind study."""
