# The scenario of slow-receiver-backpressure.yaml under another protocol.
# What does not fit is dropped and sent again, which costs bandwidth but blocks nothing.
title: A slow receiver that drops
topology: {kind: mesh, dims: [2], nodes_per_switch: 4}
protocol: {kind: optimistic, buffer: 48 KiB, overflow: drop}
workloads:
  app:
    kind: program
    placement: [4, 0, 1, 2]
    steps:
      - {when: rank > 0, repeat: 16, send: {to: 0, size: 4 KiB}}
      - {when: rank == 0, steps: [{compute: 200 us}, {repeat: 48, recv: {from: any}}]}
  bystander: {kind: traffic, nodes: [3], pattern: {kind: to, node: 7}, size: 4 KiB, load: 5%}
expect:
  workloads.app.messages: 48
  workloads.app.retransmissions: {min: 36}
  workloads.bystander.latency_ns.max: {max: 20000}
