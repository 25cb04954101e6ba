"""What a widget's class says about it."""

import re
from functools import lru_cache
from typing import Literal

Widget = Literal[
    "field", "switch", "checkbox", "radio", "slider", "wheel", "dropdown", "progress", "tab", "tabs",
    "button", "image", "pager", "strip", "list", "scroll", "web", "drawer", "dialog", "canvas", "virtual", "",
]  # fmt: skip

# The first match wins. Apps subclass widgets freely, so most patterns look only at how a name ends.
_CLASSES: dict[Widget, str] = {
    "field": r"EditText|AutoComplete(TextView)?$|TextField$",
    "switch": r"Switch(Compat|Material|Button)?$|ToggleButton$",
    "checkbox": r"CheckBox$|CheckedTextView$|CompoundButton$",
    "radio": r"RadioButton$",
    "slider": r"SeekBar$|Slider$|RatingBar$",
    "wheel": r"NumberPicker$",
    "dropdown": r"Spinner$",
    "progress": r"Progress(Bar|Indicator)$",
    "tab": r"[.$]Tab$|TabView$",
    "tabs": r"Tab(Widget|Layout|Bar)$|BottomNavigationView$",
    "button": r"Button$|\.Chip$|MenuItem$",
    "image": r"Image(View)?$",
    "pager": r"ViewPager2?$|\.viewpager2?\.|Workspace$|\.Gallery$",
    "strip": r"HorizontalScrollView$",
    "list": r"(Recycler|List|Grid|Adapter)View$",
    "scroll": r"ScrollView$",
    "web": r"WebView$|GeckoView$",
    "drawer": r"DrawerLayout$",
    "dialog": r"Dialog$",
    "canvas": r"(Surface|Texture|Video|Map)View$",
    "virtual": r"^android\.view\.View$",
}


@lru_cache(maxsize=1024)
def widget_of(class_name: str) -> Widget:
    """`virtual` is a bare View: with children, it is a node of Compose, Flutter or a web page."""
    return next((widget for widget, pattern in _CLASSES.items() if re.search(pattern, class_name)), "")
