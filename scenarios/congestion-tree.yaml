# For 20 us, every node also sends a trickle to node 0: four times what its link can carry. A tree of full buffers
# grows from that link to every sender, holds up the background traffic, and drains long after the burst is over.
#
# Try:  weir run congestion-tree.yaml --report tree.html    and press Play
title: A congestion tree grows and drains
topology: {kind: fat_tree, arity: 8, levels: 3}
switch: {buffer: 4 KiB}
run: {warmup: 0, measure: 160 us}
workloads:
  background: {kind: traffic, size: 256 B, load: 20%}
  burst: {kind: traffic, pattern: {kind: to, node: 0}, size: 256 B, load: 4 / 512, start: 20 us, stop: 40 us}
expect:
  congestion.root.to: node 0
  workloads.background.accepted: {near: 0.2, within: 5%}
