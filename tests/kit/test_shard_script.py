"""The script that plays a shard on a cluster."""

import json
import subprocess
import threading

from conftest import BINARY, CLEAN, ROOT, stand_in
from test_uci import first_legal, model


def test_a_shard_that_is_stopped_goes_on_elsewhere_and_pays_for_nothing_twice(tmp_path):
    asked, is_under_way, may_go_on = [], threading.Event(), threading.Event()

    def service(path, headers, body):
        if not body:
            return 404
        asked.append(body)
        if len(asked) == 3:
            is_under_way.set()
            may_go_on.wait(120)
        return first_legal(path, headers, body)

    env = CLEAN | {"PATH": f"{BINARY.parent}:{CLEAN['PATH']}", "TMPDIR": str(tmp_path)}

    def chess(*words):
        command = [BINARY, *words, "--json", "--data-dir", tmp_path / "all"]
        return json.loads(subprocess.run(command, env=env, capture_output=True, check=True).stdout)

    with stand_in(service) as url:
        terms = ["match", model(url), "sparring:0", "--games", "8", "--max-plies", "12", "--concurrency", "1"]
        script = [ROOT / "examples/cluster/shard.sh", tmp_path / "shared", "1/2", *terms]
        with subprocess.Popen(script, env=env) as first:
            assert is_under_way.wait(120)
            first.terminate()
            # The script passes the stop on, and backs up while the answer is awaited.
            while not (tmp_path / "shared/1.sqlite").exists():
                assert not may_go_on.wait(0.1) and first.poll() is None
            may_go_on.set()
        assert len(asked) < 8
        subprocess.run(script, env=env, check=True)

    chess("import", tmp_path / "shared/1.sqlite")
    assert [(run["status"], run["games"]) for run in chess("runs")["runs"]] == [("finished", 4)]
    assert len(asked) == 8
