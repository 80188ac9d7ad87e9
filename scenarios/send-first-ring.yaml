# Every rank sends before it receives. Up to the eager limit of 8 KiB, buffering lets the sends return. One byte
# more, and each send waits for a receive that comes after another send.
#
# Try:  --set params.bytes=8192        it completes
#       --set protocol=conservative    so it does at any size, while the send buffer lasts
title: A ring that works until its messages grow
params: {bytes: 8193}
topology: {kind: fat_tree, arity: 2, levels: 2}
workloads:
  app:
    kind: program
    steps:
      - send: {to: (rank + 1) % ranks, size: (bytes) B}
      - recv: {from: (rank - 1) % ranks}
expect:
  deadlock.kind: program
  check.verdict: can_deadlock
