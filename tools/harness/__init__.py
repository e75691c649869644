"""What the scripts of tools/benchmark (speed) and tools/verify (results) share.

Each of those folders has a link to this one, so that a script finds it from wherever it is started.
"""
