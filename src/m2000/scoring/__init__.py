"""Components, the composite and the rank gate. Values in, values out: no I/O."""
