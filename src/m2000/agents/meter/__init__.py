"""The meter: a proxy between a tool and its provider, which counts what passes and holds the real key."""
