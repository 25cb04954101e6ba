"""Tests for a real Appium server. They open Settings, search in it, and change nothing.

For an iOS simulator, set TAPLOOP_LIVE_SIMULATOR to appium+http://127.0.0.1:4723. For a cloud, set
TAPLOOP_LIVE_CLOUD to appium+https://USER:KEY@HOST/wd/hub; one session is billed. Give each its capabilities
in a JSON file, named by the same variable with _CAPABILITIES after it. The phone must be in English.
"""

import os
from urllib.parse import urlsplit

import pytest

import taploop

pytestmark = pytest.mark.live


@pytest.fixture(scope="module", params=["TAPLOOP_LIVE_SIMULATOR", "TAPLOOP_LIVE_CLOUD"])
def variable(request):
    if not os.environ.get(request.param):
        pytest.skip(f"{request.param} is not set")
    return request.param


@pytest.fixture(scope="module")
def phone(variable):
    with taploop.connect(
        os.environ[variable], capabilities=os.environ.get(f"{variable}_CAPABILITIES")
    ) as phone:
        yield phone


@pytest.fixture
def settings(phone):
    result = phone.launch("Settings")
    assert result, result.reason
    return phone


def test_the_screenshot_has_the_shape_of_the_tree(settings):
    (width, height), image = settings.look().screen.size, settings.device.screenshot().image()
    assert image.width / image.height == pytest.approx(width / height, rel=0.1)


def test_a_row_is_scrolled_to_and_back_leaves_it(settings):
    result = settings.do("Tap Accessibility")
    assert result, result.reason
    inside = settings.look().text
    assert settings.do("Go back") and settings.look().text != inside


def test_text_is_typed_and_replaced(settings):
    for words in "keyboard", "café":
        result = settings.do(f'Search for "{words}"')
        assert f'"{words}"' in settings.look().text, result.reason


def test_the_key_is_in_no_file_of_a_run(settings, variable):
    if not (key := urlsplit(os.environ[variable]).password):
        pytest.skip("this address has no key")
    leaks = [file for file in settings.last.run_dir.iterdir() if key.encode() in file.read_bytes()]
    assert not leaks
