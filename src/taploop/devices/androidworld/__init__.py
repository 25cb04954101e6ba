"""AndroidWorld's emulator as a `Device`. Nothing here imports AndroidWorld: it is handed its objects."""
