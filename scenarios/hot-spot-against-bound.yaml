# With a share h of all messages aimed at one of N nodes, no sender gets more than 1 / (1 + h (N - 1)) of its link.
#
# Try:  weir sweep hot-spot-against-bound.yaml -o out    and plot workloads.main.hot_spot.bound in the report
title: Hot-spot fraction against the bound
params: {h: 4%, stages: 3, n: "stages == 3 ? 64 : 256"}
topology: {kind: butterfly, radix: 4, stages: $stages}
run: {warmup: 200 us, measure: 600 us}
workloads:
  main: {kind: traffic, pattern: {kind: hotspot, node: 0, fraction: $h, self: true}, size: 256 B, load: 30%}
sweep:
  vary:
    params.stages: [3, 4]
    params.h: {from: 0.25%, to: 32%, times: 2}
expect:
  workloads.main.accepted: {near: "min(0.3, 1 / (1 + h * (n - 1)))", within: 5%}
