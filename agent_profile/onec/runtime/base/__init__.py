"""A scratch infobase in memory, made from the metadata of the project and thrown away with the run."""
