"""Moving some lines of a method into a new method that does the same."""
