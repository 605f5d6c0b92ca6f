"""SELECT: merge candidates that say the same thing, rank the rest, withhold the doubtful."""
