"""Blind studies: sheets for judges, scores from their labels, and analyses of those scores."""
