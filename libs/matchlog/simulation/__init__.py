"""What is behind `matchlog simulate`. It is private: the command and its JSON are the interface.

A plan numbers its matches, and a match depends only on the plan and its number. So workers can
share the matches in any way, and any one of them can be played again to be saved.
"""
