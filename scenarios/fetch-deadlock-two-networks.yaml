# Replies have buffers of their own, and are always consumed. The cost is every buffer twice.
title: Two virtual networks cure fetch deadlock
topology: {kind: fat_tree, arity: 16, levels: 3}
packet: {flit: 16 B}
link: {bandwidth: 16 GB/s, latency: 1 cycle}
switch: {latency: 1 cycle, buffer: 4 flits}
node: {input_buffer: 4 flits, output_buffer: 4 flits}
virtual_networks: [[request], [reply]]
workloads:
  reads:
    kind: request_reply
    count: 32
    request: {size: 1 flit}
    reply: {size: 4 flits}
    service_time: 500 cycles
expect:
  outcome: completed
  workloads.reads.messages: 4096 * 32
