from tests.rig.browser import browser, show, site

__all__ = ["browser", "show", "site"]
