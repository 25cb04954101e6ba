"""A one-node Ray cluster that contacts nothing but loopback."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Ray reads these once, as it is imported.
assert "ray" not in sys.modules, "import tests.rig.cluster before ray"
os.environ.update(
    RAY_USAGE_STATS_ENABLED="0",
    # Ray then takes 127.0.0.1 for the node's address, and does not probe a public one to find it.
    RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
    RAY_AUTH_MODE="token",
    RAY_AUTH_TOKEN=secrets.token_hex(32),
)
HEAD = """
import json, sys, ray
cluster = ray.init(
    "local", num_cpus=1, num_gpus=0, resources={"TPU": 0} | json.loads(sys.argv[2]), include_dashboard=False,
    object_store_memory=80 * 2**20, logging_level="error", _temp_dir=sys.argv[1],
)
print(cluster.address_info["gcs_address"], flush=True)
sys.stdin.read()
ray.shutdown()
"""


@contextmanager
def local_cluster(environment=None, resources=None):
    """Yields the address, and the folder with all that Ray writes. Workers get `environment`."""
    # A short path, since Ray keeps sockets there.
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as home:
        # Without this file Ray asks the clouds' metadata addresses where it is, even with usage stats off.
        # It would ask about TPUs too, if their number were not given.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        own = {
            "HOME": home,
            "USERPROFILE": home,
            "PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "src")]),
        }
        with subprocess.Popen(
            [sys.executable, "-c", HEAD, home, json.dumps(resources or {})],
            env=os.environ | own | (environment or {}),
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
        ) as head:  # fmt: skip
            address = head.stdout.readline().strip()
            assert address.startswith("127.0.0.1:"), address
            yield address, Path(home)
