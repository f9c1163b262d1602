"""What is behind `matchlog simulate`. It is private: the command and its JSON are the interface.

A `Plan` numbers its matches, and a match depends on nothing but the plan and its number. That is
why workers can share them out in any way, and why any one can be played again to be saved.
"""
