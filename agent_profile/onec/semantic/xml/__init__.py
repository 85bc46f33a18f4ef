"""What the names in the XML of a dump stand for."""
