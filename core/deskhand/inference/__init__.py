"""Running small models: downloading, loading and queueing them.

To add one, declare a `model.SmallModel` with its files and its loader, write the functions that use it in a module that
only workers import, and call them through `runner.Runner.run` with a priority. `ocr` is the shortest example.
"""
