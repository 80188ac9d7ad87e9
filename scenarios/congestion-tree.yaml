# For 20 us, every node also sends a trickle to node 0: three times what its link can carry. A tree of full buffers
# grows from that link towards the senders, holds up the background traffic, and drains long after the burst is over.
#
# Try:  weir run congestion-tree.yaml --report tree.html    and press Play
title: A congestion tree grows and drains
topology: {kind: fat_tree, arity: 4, levels: 3}
switch: {buffer: 4 KiB}
run: {warmup: 0, measure: 160 us}
workloads:
  background: {kind: traffic, size: 256 B, load: 20%}
  burst: {kind: traffic, pattern: {kind: to, node: 0}, size: 256 B, load: 3 / 64, start: 20 us, stop: 40 us}
expect:
  congestion.root.to: node 0
  workloads.background.accepted: {near: 0.2, within: 5%}
