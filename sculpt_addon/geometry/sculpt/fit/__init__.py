"""Fitting a sculpt's grid, and its bytes, to a mesh that was never unwrapped.

`parts.find_parts` mends a mesh and splits it. `budget.fit_parts` gives up the parts that are too many
(`merging`), and cuts up others (`dividing`, `planes`, `cutting`). For each piece, `search.Search` then:

1. makes an even working copy (`remesh`), and finds its `symmetry` and its sharp edges (`creases`);
2. spreads smooth functions over it, from pole to pole or round the handle (`fields`);
3. traces each function's level curves (`rings`) and picks rows and columns from them (`knots`);
4. moves the most promising grids closer to the surface (`relax`, `rims`), and keeps the best;
5. chooses its bytes (`quantize`) and measures the result (`measure`).

Parametrising first and resampling second is the idea of Gu, Gortler and Hoppe's "Geometry Images" (2002).
"""
