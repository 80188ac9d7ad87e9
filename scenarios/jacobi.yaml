# A 16,384 x 16,384 grid of doubles on side x side ranks, at half a nanosecond a point. Each sweep swaps halos along
# each dimension, and then computes. Computing shrinks with the ranks and alpha does not, so scaling tails off.
#
# Try:  --set params.side=16    256 ranks spend 1% of their time on halos, where 16,384 spend 35%
#       weir sweep jacobi.yaml -o out    strong scaling, from 16 ranks up
title: Jacobi halo exchange on 16,384 ranks
params: {n: 16384, side: 128, sweeps: 10, halo: 8 * n / side, ns: halo / 12.5}
topology: {kind: ideal, nodes: side * side}
link: {bandwidth: 12.5 GB/s, latency: 1 us}
node: {send_overhead: 400 ns, receive_overhead: 400 ns}
protocol: optimistic
workloads:
  app:
    kind: program
    steps:
      - repeat: sweeps
        steps:
          - {repeat: 2, irecv: {from: rank - rank % side + (rank + 2 * i - 1) % side}}
          - {repeat: 2, isend: {to: rank - rank % side + (rank + 1 - 2 * i) % side, size: (halo) B}}
          - waitall
          - {repeat: 2, irecv: {from: (rank + (2 * i - 1) * side) % ranks}}
          - {repeat: 2, isend: {to: (rank + (1 - 2 * i) * side) % ranks, size: (halo) B}}
          - waitall
          - compute: (0.5 * n * n / ranks) ns
sweep:
  vary:
    params.side: {from: 4, to: 128, times: 2}
expect:
  workloads.app.finish_ns:
    near: sweeps * (2 * (1800 + ns + max(400, ns)) + 0.5 * n * n / (side * side))
    within: 0.001%
