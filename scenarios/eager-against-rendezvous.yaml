# Each receiver is 100 us late. Eager data lands in a buffer and has to be copied out. A rendezvous waits, and then
# needs no copy. Eager wins for small messages, and the rendezvous for large ones.
#
# Try:  --set params.bytes=2048    eager wins
title: Eager against rendezvous
params: {bytes: 1048576}
topology: {kind: ideal, nodes: 4}
link: {bandwidth: 12.5 GB/s, latency: 1 us}
node: {copy_bandwidth: 10 GB/s}
x-receiver: &receiver {when: rank == 1, steps: [{compute: 100 us}, {recv: {from: 0}}]}
workloads:
  eager:
    kind: program
    nodes: [0, 1]
    steps: [*receiver, {when: rank == 0, send: {to: 1, size: (bytes) B, protocol: optimistic}}]
  rendezvous:
    kind: program
    nodes: [2, 3]
    steps: [*receiver, {when: rank == 0, send: {to: 1, size: (bytes) B, protocol: synchronous}}]
expect:
  workloads.eager.finish_ns: {near: "max(100000, 1000 + bytes / 12.5) + bytes / 10", within: 0.001%}
  workloads.rendezvous.finish_ns: {near: 100000 + 2 * 1000 + bytes / 12.5, within: 0.001%}
