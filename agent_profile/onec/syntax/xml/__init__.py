"""XML as an exact tree that can be edited in place, and new XML in the style that the platform writes."""
