# The machine of ping-pong.yaml, with 16 messages under way. Their alphas overlap, so the link stays full although
# each send waits for its handshake.
#
# Try:  --set params.depth=1    each message waits for the one before, and gets under a third of the link
title: A pipeline hides alpha
params: {bytes: 16384, messages: 1000, depth: 16}
topology: {kind: ideal, nodes: 2}
link: {bandwidth: 12.5 GB/s, latency: 1 us}
node: {send_overhead: 400 ns, receive_overhead: 400 ns}
protocol: synchronous
workloads:
  app:
    kind: program
    steps:
      - repeat: messages
        steps:
          - {when: i >= depth, wait: oldest}
          - {when: rank == 0, isend: {to: 1, size: (bytes) B}}
          - {when: rank == 1, irecv: {from: 0}}
expect:
  workloads.app.finish_ns: {near: messages * bytes / 12.5, within: 0.5%}
