"""A terrain's mesh, made from heights and measured for them."""
