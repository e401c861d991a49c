"""Has a real model play whole games through Ollama, and through llama.cpp in each of its formats.

Usage: play_for_real.py COMPUTER_CHESS MODEL.gguf, with `ollama` and `llama-server` on the PATH.

It starts both servers, and compares our token counts with theirs: for llama.cpp with the timings in its log, and
for Ollama, which logs none, with what it says when it is asked each question again.
"""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

BINARY, MODEL = (str(Path(path).resolve()) for path in sys.argv[1:3])
FOLDER = Path(tempfile.mkdtemp())
OPTIONS = "prompt=choice,temperature=0,max_tokens=60,price_in=0,price_out=0"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(command, ready_url, log, variables=None):
    with log.open("w") as file:
        server = subprocess.Popen(command, stdout=file, stderr=file, env=os.environ | (variables or {}))
    try:
        for _ in range(120):
            with suppress(OSError):
                urllib.request.urlopen(ready_url)
                break
            time.sleep(1)
        yield
    finally:
        server.terminate()
        server.wait()


def chess(*words):
    command = [BINARY, *words, "--data-dir", str(FOLDER / "data")]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def play(spec):
    return json.loads(chess("match", spec, "sparring:12", "--games", "2", "--json"))


def compare(name, report, theirs):
    usage = report["conduct"]["a"]["usage"]
    ours = (usage["input_tokens"], usage["output_tokens"])
    print(
        f"{name}: {report['endings']}, {usage['requests']} requests; tokens in and out {ours}, by its own count {theirs}"
    )
    assert report["games"] == 2 and ours == theirs


def through_llama_cpp(name, spec):
    port, log = free_port(), FOLDER / "llama.log"
    url = f"http://127.0.0.1:{port}"
    # With no cache, the log counts every token of each question.
    command = ["llama-server", "-m", MODEL, "--port", str(port), "--parallel", "1", "--no-cache-prompt"]
    with serving(command, f"{url}/health", log):
        report = play(f"{spec},base_url={url}")
    timings = [r"prompt eval time =.*?/ *(\d+) tokens", r"(?<!prompt) eval time =.*?/ *(\d+) tokens"]
    compare(name, report, tuple(sum(map(int, re.findall(timing, log.read_text()))) for timing in timings))


def through_ollama():
    host = f"127.0.0.1:{free_port()}"
    variables = {"OLLAMA_HOST": host, "OLLAMA_MODELS": str(FOLDER / "models"), "OLLAMA_NO_CLOUD": "1"}
    with serving(["ollama", "serve"], f"http://{host}", FOLDER / "ollama.log", variables):
        (FOLDER / "Modelfile").write_text(f"FROM {MODEL}")
        create = ["ollama", "create", "small", "-f", str(FOLDER / "Modelfile")]
        subprocess.run(create, check=True, capture_output=True, env=os.environ | variables)
        report = play(f"llm:ollama/small,base_url=http://{host},{OPTIONS}")
        rows = map(json.loads, chess("export", report["id"]).splitlines())
        replies = [ask_again(host, row["tries"][0]["prompt"]) for row in rows if row["tries"]]
    compare(
        "Ollama", report, tuple(sum(reply[count] for reply in replies) for count in ("prompt_eval_count", "eval_count"))
    )


def ask_again(host, prompt):
    moves = re.search("Your legal moves: (.*)", prompt)[1].split(", ")
    schema = {"properties": {"move": {"enum": moves, "type": "string"}}, "required": ["move"], "type": "object"}
    body = {"model": "small", "messages": [{"role": "user", "content": prompt}], "format": schema, "stream": False}
    body["options"] = {"temperature": 0, "num_predict": 60, "num_ctx": 32768}
    return json.load(urllib.request.urlopen(f"http://{host}/api/chat", json.dumps(body).encode()))


through_ollama()
through_llama_cpp("llama.cpp, chat", f"llm:openai/small,{OPTIONS}")
through_llama_cpp("llama.cpp, responses", f"llm:openai/small,api=responses,{OPTIONS}")
through_llama_cpp("llama.cpp, messages", f"llm:anthropic/small,{OPTIONS}")
