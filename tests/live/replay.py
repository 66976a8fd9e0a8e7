"""Stands in for each of HTCondor's tools and for ssh: prints what the real one did. `conftest.py` sets it up."""

import json
import os
import shlex
import subprocess
import sys
import time


def note(folder, **facts):
    with open(os.path.join(folder, "calls"), "a") as file:
        file.write(json.dumps({**facts, "time": time.time()}) + "\n")


def without_place(words):
    pairs = zip(["", *words], words, strict=False)
    return [word for before, word in pairs if not {before, word} & {"-pool", "-name"}]


def act(folder, words, answer):
    if "remote_shell" in answer:  # as ssh does: the words after the host, joined, for a shell
        return subprocess.call(" ".join(words[words.index("--") + 2 :]), shell=True, cwd=folder)
    if "logs" in answer:  # the remote host's condor_config_val
        print(os.path.join(answer["logs"], words[1]))
        return 0
    for _ in range(answer.get("repeats", 0)):
        sys.stdout.write(answer["filler"])
    sys.stdout.write(answer.get("out", ""))
    sys.stdout.flush()
    sys.stderr.write(answer.get("err", ""))
    if "hangs" in answer:
        note(folder, pids=[os.getpid(), subprocess.Popen(["/bin/sleep", "60"]).pid])
        time.sleep(60)
    time.sleep(answer.get("takes", 0))
    return answer.get("status", 0)


def main(folder, *words):
    with open(os.path.join(folder, "script.json")) as file:
        script = json.load(file)
    line = shlex.join(without_place(words))
    changed = (answer for part, answer in reversed(script["changes"]) if part in line + "$")
    note(folder, words=words)
    status = act(folder, words, next(changed, None) or script["answers"].get(line, script["answers"]["no such file"]))
    note(folder, ended=True)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
