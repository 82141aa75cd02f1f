"""Prints each scalar that TensorBoard finds in a folder: run, tag, step, seconds into the run, and value."""

import sys

from tensorboard.backend.event_processing.event_multiplexer import EventMultiplexer

runs = EventMultiplexer().AddRunsFromDirectory(sys.argv[1]).Reload()
for run, tags in runs.Runs().items():
    for tag in tags["scalars"]:
        for event in runs.Scalars(run, tag):
            seconds = event.wall_time - runs.FirstEventTimestamp(run)
            print(run, tag, event.step, f"{seconds:g}", f"{event.value:.5g}")
