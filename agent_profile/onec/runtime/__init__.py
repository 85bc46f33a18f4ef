"""Running server-side BSL with no platform. What the platform has and this package lacks is ``Unsupported``."""
