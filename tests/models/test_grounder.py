import pytest
from hypothesis import given
from hypothesis import strategies as st

from taploop.errors import InputError, ServiceError
from taploop.models.endpoint import Endpoint
from taploop.models.grounder import ChatGrounder, in_patches
from tests.models.values import Tab, screenshot
from tests.rig.services import ChatServer, click

QWEN, UGROUND = "qwen/qwen3-vl-8b-instruct", "osunlp/UGround-V1-7B"


def locate(*replies, model="", size=(280, 560)):
    with ChatServer(replies) as server:
        return ChatGrounder(server.endpoint(model)).locate("the gear", screenshot(size), Tab())


@pytest.mark.parametrize(
    ("size", "resized"),
    [
        ((1080, 2400), (1092, 2408)),
        ((720, 1600), (728, 1596)),
        ((1440, 3120), (1428, 3108)),
        ((160, 210), (252, 336)),
    ],
)
def test_ui_tars_sizes_are_the_published_ones(size, resized):
    assert in_patches(size) == resized


@given(st.integers(100, 9000), st.integers(100, 9000))
def test_the_host_has_no_resizing_left_to_do(width, height):
    assert in_patches(in_patches((width, height))) == in_patches((width, height))


@pytest.mark.parametrize(
    ("model", "reply"),
    [
        ("", "click(start_box='(70,420)')"),
        ("", "Thought: Row (2, 3) has it.\nAction: click(start_box='<|box_start|>(70,420)<|box_end|>')"),
        ("", "Action: click(point='<point>70 420</point>')"),
        ("", "Action: click(start_box='[60, 400, 80, 440]')"),
        (QWEN, '```json\n[{"point_2d": [250, 750], "label": "gear 2"}]\n```'),
        (QWEN, '{"bbox_2d": [200, 700, 300, 800]}'),
        (QWEN, '<tool_call>{"name": "mobile_use", "arguments": {"coordinate": [250, 750]}}</tool_call>'),
        (UGROUND, "(250, 750)"),
    ],
)
def test_each_family_and_spelling_gives_the_same_fractions(model, reply):
    assert locate(reply, model=model) == (0.25, 0.75)


@pytest.mark.parametrize("size", [(1080, 2400), (2400, 1080)])
def test_pixels_map_back_in_portrait_and_landscape(size):
    assert locate(lambda request: click(request, 0.9, 0.2), size=size) == pytest.approx((0.9, 0.2), abs=0.001)


@pytest.mark.parametrize(
    ("model", "reply"), [("", "finished(content='not found')"), (QWEN, '{"point_2d": null}')]
)
def test_a_target_that_is_not_there_has_no_point(model, reply):
    assert locate(reply, model=model) is None


def test_a_point_outside_the_image_is_never_moved_into_it():
    assert locate("(-5, 10)", "(1200, 10)", "(500, 10)", model=UGROUND) == (0.5, 0.01)
    with pytest.raises(ServiceError, match="no point"):
        locate(*["I see a phone."] * 4)


@pytest.mark.parametrize("model", ["gpt-4o", "bytedance/ui-tars-72b"])
def test_a_model_whose_coordinates_are_unknown_is_refused(model):
    with pytest.raises(InputError, match="Qwen3-VL, UGround"):
        ChatGrounder(Endpoint("http://127.0.0.1:9", model))
