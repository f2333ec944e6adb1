"""GCS character sheets and equipment libraries, JSON versions 2 to 5."""

from gambeson.files.gcs.sheet import read_sheet

__all__ = ["read_sheet"]
