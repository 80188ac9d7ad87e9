# The scenario of torus-deadlock.yaml with a second virtual channel, which is also the default on a torus.
# Packets that cross a ring's wrap link keep to the second, so neither channel's waits close the ring.
title: A second virtual channel cures the torus
topology: {kind: torus, dims: [8, 8]}
switch: {virtual_channels: 2}
workloads:
  main: {kind: traffic, pattern: tornado, size: 4 KiB, load: 15%}
expect:
  outcome: completed
  workloads.main.accepted: {near: 0.15, within: 2%}
  workloads.main.saturated: false
  check.verdict: deadlock_free
