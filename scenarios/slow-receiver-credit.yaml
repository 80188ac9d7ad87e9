# The scenario of slow-receiver-backpressure.yaml under another protocol.
# Senders wait for their share of the buffer, so nothing waits in the network.
title: Credits keep a slow receiver's backlog at the senders
topology: {kind: mesh, dims: [2], nodes_per_switch: 4}
protocol: {kind: optimistic, buffer: 48 KiB, overflow: credit}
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
  workloads.app.credit_stalls: {min: 3}
  workloads.bystander.latency_ns.max: {max: 20000}
