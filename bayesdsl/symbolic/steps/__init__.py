"""Functions that move in steps, as counts above a cut do."""
