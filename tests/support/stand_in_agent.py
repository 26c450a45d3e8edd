"""Stands in for an agent's CLI. Its prompt is JSON that says what to do, in the order below.

It needs only the standard library, since it is copied to wherever the agent would be.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

LIFE_SECONDS = 150
signal.alarm(LIFE_SECONDS)
script = json.loads(sys.stdin.read())
pids = [os.getpid()]
if script.get("children"):
    # One as an agent starts a command, in a session of its own, and one that keeps nothing of its environment.
    for options in ({"start_new_session": True}, {"env": {}}):
        pids.append(subprocess.Popen(["/bin/sleep", str(LIFE_SECONDS)], **options).pid)
if "log" in script:
    seen = {"argv": sys.argv[1:], "cwd": str(Path.cwd()), "env": dict(os.environ), "pids": pids}
    with Path(script["log"]).open("a") as log:
        log.write(json.dumps(seen) + "\n")
print(script.get("stderr", ""), file=sys.stderr, flush=True)
print(*script.get("lines", [])[:-1], sep="\n", flush=True)
while "hold" in script and not Path(script["hold"]).exists():
    time.sleep(0.02)
print(*script.get("lines", [])[-1:], flush=True)
sys.exit(script.get("exit", 0))
