"""The release that documents name as their writer."""

VERSION = "0.3.0"
WRITER = f"m2000 {VERSION}"
