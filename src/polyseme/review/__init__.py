"""Storing reviewers' decisions on drafts. It imports no stage, so that any stage may read one."""
