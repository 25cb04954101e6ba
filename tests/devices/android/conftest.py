from tests.rig.adb import adb, adb_server
from tests.rig.android import connect, device, phone

__all__ = ["adb", "adb_server", "connect", "device", "phone"]
