# The receiver is late. Eager data is there by then, and must be copied out of a buffer. A rendezvous starts only
# then and needs no copy, so it wins above 11.8 kB, where the copy takes longer. Hybrid changes over at its limit.
#
# Try:  weir sweep protocol-against-size.yaml -o out
title: Protocol against message size
params: {bytes: 4096, late: 1500 + bytes / 12.5, eager: late + bytes / 4, rendezvous: late + 2000 + bytes / 12.5}
topology: {kind: ideal, nodes: 2}
link: {bandwidth: 12.5 GB/s, latency: 1 us}
node: {copy_bandwidth: 4 GB/s}
protocol: {kind: hybrid, eager_limit: 8 KiB}
workloads:
  app:
    kind: program
    steps:
      - {when: rank == 0, send: {to: 1, size: (bytes) B}}
      - {when: rank == 1, steps: [{compute: (late) ns}, {recv: {from: 0}}]}
sweep:
  vary:
    protocol.kind: [optimistic, synchronous, hybrid]
    params.bytes: {from: 256, to: 524288, times: 2}
expect:
  workloads.app.finish_ns: {min: "min(eager, rendezvous)", max: "max(eager, rendezvous)"}
