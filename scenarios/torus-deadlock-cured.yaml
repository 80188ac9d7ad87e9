# The scenario of torus-deadlock.yaml with a second virtual channel, which is also the default on a torus.
# Packets that cross a ring's wrap link keep to the second, so neither channel's waits close the ring.
# Two flows share every link, so the network is still overloaded, but it keeps moving.
title: A second virtual channel cures the torus
topology: {kind: torus, dims: [6, 6]}
switch: {virtual_channels: 2}
workloads:
  main: {kind: traffic, pattern: tornado, size: 4 KiB, load: 90%}
expect:
  outcome: completed
  workloads.main.accepted: {max: 1 / 2}
  workloads.main.source_accepted.min: {min: 1%}
