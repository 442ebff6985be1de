"""A static site that runs bayesdsl in the browser, on Pyodide."""
