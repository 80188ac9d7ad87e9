# Every packet goes three steps the same way round each ring. With one virtual channel, a ring's buffers fill with
# packets that each need the next buffer, and none can ever move. Weir prints the cycle.
#
# torus-deadlock-cured.yaml differs in one line.
title: A torus with one virtual channel deadlocks
topology: {kind: torus, dims: [8, 8]}
switch: {virtual_channels: 1}
workloads:
  main: {kind: traffic, pattern: tornado, size: 4 KiB, load: 15%}
expect:
  outcome: deadlock
  deadlock.kind: routing
  check.verdict: can_deadlock
