"""Finds a driver by its protocol name, among those built in and those that other packages add."""

from importlib.metadata import entry_points

from cutcard_drivers import DriverError
from cutcard_drivers.codecs import angel, barcode, beetek, rfid, ssi
from cutcard_drivers.driver import Driver

ENTRY_POINT_GROUP = "cutcard.drivers"
_BUILT_IN = {
    "angel": angel.DRIVER,
    "barcode": barcode.DRIVER,
    "beetek": beetek.DRIVER,
    "rfid": rfid.DRIVER,
    "ssi": ssi.DRIVER,
}


def protocols() -> list[str]:
    return sorted({*_BUILT_IN, *entry_points(group=ENTRY_POINT_GROUP).names})


def lookup(protocol: str) -> Driver:
    """A built-in name always means the built-in driver, whatever else is installed."""
    if protocol in _BUILT_IN:
        return _BUILT_IN[protocol]
    for entry in entry_points(group=ENTRY_POINT_GROUP, name=protocol):
        try:
            driver = entry.load()
        except Exception as error:
            raise DriverError(f"the driver {protocol!r} ({entry.value}) failed to load: {error}") from error
        if not isinstance(driver, Driver):
            raise DriverError(
                f"the driver {protocol!r} ({entry.value}) is not a cutcard_drivers.driver.Driver"
            )
        return driver
    raise DriverError(f"unknown reader protocol {protocol!r}: use one of {', '.join(protocols())}")
