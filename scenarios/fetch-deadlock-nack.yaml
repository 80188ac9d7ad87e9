# A request that meets a full buffer is refused, and sent again. NACKs have a network of their own, so they always
# arrive. The cost is that network, and the retries.
title: NACKs cure fetch deadlock
topology: {kind: fat_tree, arity: 16, levels: 3}
packet: {flit: 16 B}
link: {bandwidth: 16 GB/s, latency: 1 cycle}
switch: {latency: 1 cycle, buffer: 4 flits}
node: {input_buffer: 4 flits, output_buffer: 4 flits}
virtual_networks: [[request, reply], [nack]]
workloads:
  reads:
    kind: request_reply
    count: 32
    request: {size: 1 flit}
    reply: {size: 4 flits}
    service_time: 500 cycles
    when_full: nack
expect:
  outcome: completed
  workloads.reads.messages: 4096 * 32
  workloads.reads.nacks: {min: 1}
