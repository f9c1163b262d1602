"""Ratings.

`projection` finds the rated results among the milestones, and appends them to the `log`. That is
folded into a `state`, which holds a `ladder` for each game.
"""
