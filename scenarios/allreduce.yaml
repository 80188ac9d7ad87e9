# Three sets of 256 nodes reduce the same vector. The ring takes 2 (P - 1) steps of size / P, recursive doubling
# log P steps of the whole size, and halving and doubling 2 log P steps that add up to the ring's bytes.
#
# Try:  --set params.bytes=16777216    doubling is now the slowest
title: Ring against doubling allreduce
params: {bytes: 2048, p: 256, alpha: 1800, ns: bytes / 12.5}
topology: {kind: ideal, nodes: 3 * p}
link: {bandwidth: 12.5 GB/s, latency: 1 us}
node: {send_overhead: 400 ns, receive_overhead: 400 ns}
protocol: optimistic
workloads:
  ring:
    kind: program
    nodes: node % 3 == 0
    steps: [{allreduce: {size: (bytes) B, algorithm: ring}}]
  doubling:
    kind: program
    nodes: node % 3 == 1
    steps: [{allreduce: {size: (bytes) B, algorithm: recursive_doubling}}]
  halving:
    kind: program
    nodes: node % 3 == 2
    steps: [{allreduce: {size: (bytes) B, algorithm: halving_doubling}}]
expect:
  workloads.ring.finish_ns: {near: 2 * (p - 1) * (alpha + ns / p), within: 0.001%}
  workloads.doubling.finish_ns: {near: log2(p) * (alpha + ns), within: 0.001%}
  workloads.halving.finish_ns: {near: 2 * log2(p) * alpha + 2 * ns * (p - 1) / p, within: 0.001%}
