# A sender may have only as many flits under way as the far buffer holds. The room comes back one round trip
# later: twice the cable's 500 ns, and 100 ns in the switch. So the link carries one buffer every 1,100 ns.
#
# Try:  --set params.flits=215    just enough to fill the link
#       --set params.metres=10    a shorter cable needs less
title: A long cable needs a deep buffer
params: {metres: 100, flits: 64, loop_ns: 2 * 5 * metres + 100}
topology: {kind: mesh, dims: [2]}
overrides:
  - links: [[0, 1]]
    link: {length: (metres) m}
    switch: {buffer: (flits) flits}
workloads:
  main: {kind: traffic, nodes: [0], pattern: {kind: to, node: 1}, size: 1 flit, load: 100%}
expect:
  workloads.main.accepted: {near: "min(1, flits * 5.12 / loop_ns)", within: 0.5%}
