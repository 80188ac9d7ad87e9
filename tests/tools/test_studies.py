"""Sweeps as processes: killed, starved of disk and memory, and started by a cluster's launchers."""

import csv
import json
import resource
import shutil
import signal
import subprocess
import time
import unittest

from command import MESSAGE, WEIR, CommandTest

STUDY = """topology: {kind: crossbar, nodes: 8}
workloads: {main: {kind: traffic, size: 64 B, load: 10%}}
run: {warmup: 1 us, measure: 200 us}
sweep: {vary: {workloads.main.load: {from: 5%, to: 40%, step: 5%}}, seeds: 3}
"""


def limit(kind, most):
    return lambda: resource.setrlimit(kind, (most, most))


class StudyTest(CommandTest):
    def sweep(self, out, *words, **options):
        return json.loads(self.weir("sweep", "s.yaml", "-o", out, "--json", *words, **options).stdout)

    def tables(self, out):
        return [(self.folder / out / name).read_bytes() for name in ("results.csv", "summary.csv", "report.html")]

    def rows(self, out):
        with open(self.folder / out / "results.csv", newline="") as table:
            return list(csv.DictReader(table))

    def recorded(self, out):
        return sum(file.read_bytes().count(b"\n") for file in (self.folder / out).glob("records/*.runs"))

    def test_kill_and_resume(self):
        self.file(STUDY)
        self.sweep("clean")
        for stop in (signal.SIGKILL, signal.SIGINT):
            command = [WEIR, "sweep", "s.yaml", "-o", stop.name, "--jobs", "1"]
            with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
                while self.recorded(stop.name) < 2 and process.poll() is None:
                    time.sleep(0.001)
                process.send_signal(stop)
            kept = self.recorded(stop.name)
            self.assertGreaterEqual(kept, 2)
            self.assertEqual(self.sweep(stop.name)["ran"], 24 - kept)
            self.assertEqual(self.tables(stop.name), self.tables("clean"))

    def test_a_full_disk_loses_nothing(self):
        self.file(STUDY)
        self.sweep("clean")
        for room in (9_000, 100_000):
            full = limit(resource.RLIMIT_FSIZE, room)
            self.assertIn("cannot write", self.weir("sweep", "s.yaml", "-o", "out", status=2, preexec_fn=full).stderr)
            self.assertGreater(self.recorded("out"), 0)
        self.assertEqual(self.sweep("out")["ran"], 0)
        self.assertEqual(self.tables("out"), self.tables("clean"))
        self.assertEqual(list((self.folder / "out").glob("*.tmp")), [])

    def test_another_build_runs_everything_again(self):
        self.file(MESSAGE)
        self.assertEqual([self.sweep("out", "--seeds", "2")["ran"] for _ in range(2)], [2, 0])
        other = shutil.copy(WEIR, self.folder / "other")
        with open(other, "ab") as program:
            program.write(b"changed")
        self.assertEqual(self.sweep("out", "--seeds", "2", executable=other)["ran"], 2)

    def test_a_point_that_lacked_memory_is_tried_again(self):
        self.file(MESSAGE)
        vary = ["--vary", "topology.nodes=2,400000"]
        if b"__asan_init" in open(WEIR, "rb").read():
            self.skipTest("AddressSanitizer cannot start under a limit on address space")
        small = self.sweep("out", *vary, preexec_fn=limit(resource.RLIMIT_AS, 200 << 20))
        self.assertEqual(small["outcomes"], {"completed": 1, "invalid": 1})
        self.assertEqual(self.sweep("out", *vary)["outcomes"], {"completed": 2})

    def test_shard_auto(self):
        self.file(MESSAGE)
        batch = {"ENVIRONMENT": "BATCH", "SLURM_PROCID": 0, "SLURM_NTASKS": 2}
        array = {"SLURM_ARRAY_TASK_MIN": 10, "SLURM_ARRAY_TASK_MAX": 14, "SLURM_ARRAY_TASK_STEP": 2}
        array |= {"SLURM_ARRAY_TASK_COUNT": 3, **batch}
        step = {"SLURM_STEP_ID": 0, "SLURM_STEP_NUM_TASKS": 2}
        launches = {
            "alone": [batch],
            "array": [array | {"SLURM_ARRAY_TASK_ID": task} for task in (10, 12, 14)],
            "both": [array | step | {"SLURM_ARRAY_TASK_ID": a, "SLURM_PROCID": b}
                     for a in (10, 12, 14) for b in (0, 1)],
            "mpirun": [batch | {"OMPI_COMM_WORLD_RANK": rank, "OMPI_COMM_WORLD_SIZE": 4} for rank in range(4)],
        }
        for out, tasks in launches.items():
            environments = [{name: str(value) for name, value in task.items()} for task in tasks]
            shards = [self.sweep(out, "--seeds", "12", "--shard", "auto", env=one) for one in environments]
            self.assertEqual([(one["ran"], one["reused"]) for one in shards], [(12 // len(tasks), 0)] * len(tasks))
            self.assertEqual(self.tables(out), self.tables("alone"))
        for shard in ("auto", "2/2", "1", "-1/2"):
            self.weir("sweep", "s.yaml", "-o", "out", "--seeds", "2", f"--shard={shard}", status=2, env={})

    def test_tables_hold_each_result_and_keep_text_as_text(self):
        self.file(MESSAGE + "params: {n: 0}\n")
        self.sweep("out", "--vary", "title='=1+1', 'a,\"b\"'", "--vary", "params.n=-1",
                   "--vary", "virtual_networks=shared")
        rows = self.rows("out")
        self.assertEqual(list(rows[0])[:5], ["title", "params.n", "virtual_networks", "seed", "outcome"])
        self.assertEqual([(row["title"], row["params.n"]) for row in rows], [("'=1+1", "-1"), ('a,"b"', "-1")])
        self.assertEqual((rows[0]["virtual_networks"], rows[0]["result.virtual_networks"]), ("shared", "1"))
        alone = self.results("out", "--row", "2")
        self.assertEqual(float(rows[1]["workloads.main.latency_ns.p99"]),
                         alone["workloads"]["main"]["latency_ns"]["p99"])
        self.assertFalse([name for name in rows[0] if name.startswith("performance")])

    def test_exit_status(self):
        self.file(MESSAGE)
        self.sweep("out", "--vary", "run.limit=1ns,1s")
        self.sweep("out", "--vary", "run.limit=1ns,1s", "--set", "expect.nodes=2", status=1)
        self.weir("run", "out", "--row", "3", status=2)
        search = ["search", "s.yaml", "--smallest", "run.limit", "--from", "1ns", "--step", "1ns", "--json", "--to"]
        self.assertEqual(json.loads(self.weir(*search, "1us").stdout)["value"], "206 ns")
        self.assertIsNone(json.loads(self.weir(*search, "100ns", status=1).stdout)["value"])


if __name__ == "__main__":
    unittest.main()
