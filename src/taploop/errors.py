"""Every error that taploop raises. A message says what happened and what to do next."""


class TaploopError(Exception):
    exit_status = 3


class InputError(TaploopError):
    """Wrong usage, or a file or value that cannot be used."""

    exit_status = 2


class DeviceError(TaploopError):
    """The device cannot be used. Raised by `Device.send`, it means that nothing was sent."""


class ReadFailed(DeviceError):
    """One read or screenshot failed, and another may succeed."""


class NotSent(DeviceError):
    """This action was refused before it touched the device, which can still take others."""


class ServiceError(TaploopError):
    """A model cannot be reached or loaded, or gave no usable answer."""


class OutOfBudget(TaploopError):
    exit_status = 1


class NeedsApproval(TaploopError):
    exit_status = 1


class Cancelled(TaploopError):
    exit_status = 130


class CannotTell(TaploopError):
    """The screen shows neither that a statement holds nor that it does not."""

    exit_status = 1
