"""Height fields. A grid is an array (rows, columns) whose first sample is the south-west one.

A sample with no data is NaN.
"""
