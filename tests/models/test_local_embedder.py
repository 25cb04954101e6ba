import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from taploop.errors import ServiceError
from taploop.models.local.embedder import DEFAULT, FILES, Embedder, _file
from tests.conftest import CLOSED_PORT

EMBEDDER = Embedder()
WARM = """
from taploop.errors import ServiceError
from taploop.models.local import LocalChooser
try:
    LocalChooser().warm()
except ServiceError as error:
    print(error)
"""


@pytest.fixture
def hub():
    """A hub that refuses everything: a function that warms a chooser with it, and what it was asked."""
    asked = []

    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((self.path, self.headers["user-agent"]))
            self.send_error(403)

        do_HEAD = do_POST = do_GET

    def warm(**variables):
        env = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}"} | variables
        env |= {"NO_PROXY": "127.0.0.1", "HF_HUB_OFFLINE": "0"}
        return subprocess.run(
            [sys.executable, "-c", WARM], env=env, capture_output=True, text=True, check=True
        )

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield warm, asked
        server.shutdown()


def test_paraphrases_lie_closer_than_strangers():
    wanted, paraphrase, stranger = EMBEDDER.embed(["erase the chat", "Clear conversation", "Take a photo"])
    assert wanted @ wanted == pytest.approx(1) and wanted @ paraphrase > wanted @ stranger + 0.2


def test_any_text_can_be_embedded():
    assert EMBEDDER.embed(["", "\ud83d", "word " * 10_000]).shape[0] == 3 and len(EMBEDDER.embed([])) == 0


def test_once_downloaded_the_model_asks_the_hub_nothing(hub):
    EMBEDDER.warm()
    warm, asked = hub
    assert (warm().stdout, asked) == ("", [])


def test_a_failed_download_is_one_sentence_and_no_telemetry(hub, tmp_path):
    warm, asked = hub
    (line,) = warm(HF_HOME=str(tmp_path), HF_HUB_CACHE=str(tmp_path)).stdout.splitlines()
    assert DEFAULT in line and "folder" in line
    assert asked and all(path.startswith(f"/{DEFAULT}/") and "agent/" not in agent for path, agent in asked)


def test_with_no_network_it_says_so_without_retrying(hub, tmp_path):
    warm, _ = hub
    ended = warm(HF_ENDPOINT=CLOSED_PORT, HF_HOME=str(tmp_path), HF_HUB_CACHE=str(tmp_path))
    assert "could not be downloaded" in ended.stdout and ended.stderr == ""


def test_a_folder_serves_as_well_and_a_damaged_one_says_what_it_lacks(tmp_path):
    with pytest.raises(ServiceError, match=r"tokenizer\.json"):
        Embedder(str(tmp_path)).warm()
    (tmp_path / "onnx").mkdir()
    for name in FILES:
        shutil.copyfile(_file(DEFAULT, name), tmp_path / name)
    assert (Embedder(str(tmp_path)).embed(["Save"]) == EMBEDDER.embed(["Save"])).all()


def test_a_missing_folder_is_not_looked_for_on_the_hub(tmp_path):
    with pytest.raises(ServiceError, match="its folder must hold"):
        Embedder(str(tmp_path / "absent")).warm()


def test_python_does_not_exit_while_the_encoder_runs():
    script = """
import threading, time
from taploop.core.background import in_background
from taploop.models.local import embedder

inside = threading.Event()
embedder._file = embedder._load = lambda *_: ("", "")
embedder._run = lambda *_: (inside.set(), time.sleep(0.3), print("finished", flush=True))
in_background(embedder.Embedder().warm)
inside.wait()
"""
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "finished\n"
    )
