# Four senders merge along a line, like cars leaving a parking lot. Each switch is fair to its two inputs, so the
# nearest sender gets 1/2, the next 1/4, and the two farthest 1/8 each.
#
# Try:  --set switch.arbiter=age    the oldest packet goes first, and each sender gets 1/4
title: Fair switches make an unfair network
topology: {kind: mesh, dims: [5]}
workloads:
  main: {kind: traffic, nodes: 0..3, pattern: {kind: to, node: 4}, size: 1 flit, load: 100%}
expect:
  workloads.main.source_accepted.min: {near: 1 / 8, within: 1%}
  workloads.main.source_accepted.max: {near: 1 / 2, within: 1%}
  workloads.main.fairness: {near: 8 / 11, within: 1%}
