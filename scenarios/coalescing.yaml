# Two pairs of nodes move the same 64,000 B. A thousand small messages pay a thousand overheads, and one large
# message pays one.
title: Coalescing small messages
topology: {kind: ideal, nodes: 4}
link: {bandwidth: 12.5 GB/s, latency: 1 us}
node: {send_overhead: 400 ns, receive_overhead: 400 ns}
protocol: optimistic
workloads:
  one_by_one:
    kind: program
    nodes: [0, 1]
    steps:
      - {when: rank == 0, repeat: 1000, send: {to: 1, size: 64 B}}
      - {when: rank == 1, repeat: 1000, recv: {from: 0}}
  coalesced:
    kind: program
    nodes: [2, 3]
    steps:
      - {when: rank == 0, send: {to: 1, size: 64000 B}}
      - {when: rank == 1, recv: {from: 0}}
expect:
  workloads.one_by_one.finish_ns: {near: 1000 * 400 + 1000 + 64 / 12.5 + 400, within: 0.001%}
  workloads.coalesced.finish_ns: {near: 1800 + 64000 / 12.5, within: 0.001%}
