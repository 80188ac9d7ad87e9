# Rank 0 takes a message from anybody, and then one from rank 2. Rank 2 is slow, so every timed run completes. If its
# message ever came first, the wildcard would take it, and the second receive would wait for good.
#
# Try:  weir check wildcard-race.yaml --witness stuck.yaml; weir run stuck.yaml
title: A deadlock that no timed run shows
topology: {kind: crossbar, nodes: 3}
workloads:
  app:
    kind: program
    steps:
      - {when: rank == 0, steps: [{recv: {from: any}}, {recv: {from: 2}}]}
      - {when: rank == 2, compute: 100 us}
      - {when: rank > 0, send: {to: 0, size: 8 B}}
expect:
  outcome: completed
  check.verdict: can_deadlock
  check.message_races: 1
