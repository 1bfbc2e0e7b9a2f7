import subprocess
import sys

import pytest

LIBRARIES = ["huggingface_hub", "onnx", "onnxruntime", "openai", "safetensors", "tokenizers"]


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_with_no_model_on_the_engine_opens_no_socket_and_imports_none():
    done = python(f"""
import sys
events = []
sys.addaudithook(lambda event, _: event.startswith("socket.") and events.append(event))
from shopwalker import Engine
session = Engine.open().start()
assert session.say("dreamy whimsical breezy ethereal").products and session.explain()
print(events, [name for name in {LIBRARIES} if name in sys.modules])
""")
    assert (done.stdout, done.stderr) == ("[] []\n", "")


@pytest.mark.parametrize("extra", ["semantic", "rerank", "llm"])
def test_a_part_without_its_extra_gives_the_install_command(extra):
    done = python(f"""
import sys
sys.modules.update(dict.fromkeys({LIBRARIES}))
from shopwalker import Config, Engine
named = {{"llm.base_url": "https://llm.invalid/v1", "llm.model": "small"}}
Engine.open(None, Config().changed(named | {{"{extra}.enabled": True}}))
""")
    assert f'pip install ".[{extra}]"' in done.stderr.splitlines()[-1]
