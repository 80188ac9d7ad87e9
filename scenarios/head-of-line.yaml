# Each input of this switch is one FIFO. While the packet at its front waits for a busy output, the packets behind
# it wait too, even if their outputs are idle. Karol, Hluchyj and Morgan worked out what that leaves: 75% of
# each link with 2 ports, 61.84% with 8, and 58.6% with very many.
#
# Try:  --set switch.virtual_channels=4    packets can pass each other, and more gets through
title: Head-of-line blocking wastes a third of a crossbar
topology: {kind: crossbar, nodes: 8}
workloads:
  main:
    kind: traffic
    pattern: {kind: uniform, self: true}
    size: 1 flit
    load: 100%
expect:
  workloads.main.accepted: {near: 0.6184, within: 1%}
  workloads.main.saturated: true
