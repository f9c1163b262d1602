"""Reads what a command did."""

import json


def output(done):
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def reports(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def report(done):
    return json.loads(output(done))


def complaint(done, status=2):
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done.stderr
