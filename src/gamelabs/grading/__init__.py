"""Scoring a program: `score.score_lab` gives the frozen `records`. Nothing here explains them."""
