# Three ranks send to one that is busy for 200 us. What does not fit in its buffer stays in the network, and backs
# up over the trunk, where it stops a bystander that only shares that trunk. The other slow-receiver scenarios
# differ in their protocol.
title: A slow receiver stops a bystander
topology: {kind: mesh, dims: [2], nodes_per_switch: 4}
protocol: {kind: optimistic, buffer: 48 KiB, overflow: backpressure}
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
  workloads.bystander.network_latency_ns.max: {min: 180000}
  congestion.root.to: node 4
