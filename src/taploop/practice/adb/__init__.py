"""A practice phone behind a real adb server."""

from taploop.practice.adb.endpoint import Endpoint
from taploop.practice.adb.private import PrivateAdb

__all__ = ["Endpoint", "PrivateAdb"]
