"""What was collected, renamed or trained is there after a kill at any moment."""

import subprocess
import sys
import time

import numpy as np

from rbf_desktop.recognition.document import Document, blank_file
from rbf_desktop.storage.models.runs import RunStore

WORKER = """
import sys
from dataclasses import replace
from pathlib import Path
import numpy as np
from rbf_desktop import Recognizer
from rbf_desktop.model.lessons import Lesson
from rbf_desktop.recognition.document import Document, blank_file
from rbf_desktop.runtime.progress import Timing
from rbf_desktop.storage.models.runs import Run, RunStore

home, model = Path(sys.argv[1]), Recognizer.load(sys.argv[2]).model
document, rng = Document(home, blank_file(home)), np.random.default_rng(int(sys.argv[3]))
while True:
    lesson = Lesson("π", rng.integers(0, 255, (28, 28), np.uint8), (), writer="a")
    document.change([lesson])
    document.change([replace(lesson, label="pi")])
    RunStore(home).add(run := Run.of(1, model, Timing(1.0)))
    print(lesson.id, run.id, flush=True)
"""


def test_symbols_and_runs_outlive_a_kill(small, small_file, tmp_path, soak):
    rng = np.random.default_rng(0)
    for seed in range(60 if soak else 3):
        home = tmp_path / str(seed)
        command = [sys.executable, "-X", "utf8", "-", home, small_file, str(seed)]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        ) as process:
            process.stdin.write(WORKER)
            process.stdin.close()
            done = process.stdout.readline().split()
            time.sleep(rng.uniform(0, 0.05))
            process.kill()
            done += process.stdout.read().split()
        lessons = {
            one.id: (one.label, one.writer) for one in Document(home, blank_file(home)).lessons
        }
        runs = {run.id: run.model.fingerprint for run in RunStore(home).load()}
        assert {lessons[key] for key in done[::2]} == {("pi", "a")}
        assert {runs[key] for key in done[1::2]} == set(runs.values()) == {small.model.fingerprint}
