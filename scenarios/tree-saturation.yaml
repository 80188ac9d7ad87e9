# Each of 4,096 nodes aims one message in 200 at node 0. That is six times what node 0's link can carry, so the
# buffers before it fill, then the buffers before those, until a tree of full buffers reaches every sender.
# Messages for other nodes queue behind the hot ones, and everybody is held to the bound of Pfister and Norton.
#
# Try:  --set params.h=0.01%        no link is overloaded, and all 30% gets through
#       --set switch.buffer=8KiB    more buffer makes the wait longer, and leaves the bound where it is
title: One hot node slows down everybody
params: {h: 0.5%, radix: 16, n: radix * radix * radix}
topology: {kind: butterfly, radix: $radix, stages: 3}
link: {bandwidth: 100 Gb/s, latency: 50 ns}
switch: {buffer: 4 KiB}
workloads:
  main:
    kind: traffic
    pattern: {kind: hotspot, node: 0, fraction: $h, self: true}
    size: 256 B
    load: 30%
expect:
  workloads.main.accepted: {near: "min(0.3, 1 / (1 + h * (n - 1)))", within: 5%}
