# A buffer fills its link once it holds one credit loop: twice the cable's delay, and 100 ns in the switch.
#
# Try:  weir sweep buffer-against-length.yaml -o out    recommends a size for each length
title: Buffer size against link length
params: {metres: 30, buffer_bytes: 4096, loop_ns: 2 * 5 * metres + 100}
topology: {kind: mesh, dims: [2]}
overrides:
  - links: [[0, 1]]
    link: {length: (metres) m}
    switch: {buffer: (buffer_bytes) B}
run: {warmup: (10 * loop_ns) ns, measure: (200 * loop_ns) ns}
workloads:
  main: {kind: traffic, nodes: [0], pattern: {kind: to, node: 1}, size: 1 flit, load: 100%}
sweep:
  vary:
    params.metres: [3, 30, 100, 300]
    params.buffer_bytes: {from: 512, to: 131072, times: 2}
expect:
  workloads.main.accepted: {near: "min(1, buffer_bytes / 12.5 / loop_ns)", within: 1%}
