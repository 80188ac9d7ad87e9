# With K reads outstanding on each of P nodes, room for K (P - 1) requests and K replies means that nothing ever
# waits in the network. The cost is an input buffer that grows with the machine.
title: Reserved room cures fetch deadlock
topology: {kind: fat_tree, arity: 16, levels: 3}
packet: {flit: 16 B}
link: {bandwidth: 16 GB/s, latency: 1 cycle}
switch: {latency: 1 cycle, buffer: 4 flits}
node: {input_buffer: auto, output_buffer: 4 flits}
virtual_networks: shared
workloads:
  reads:
    kind: request_reply
    count: 32
    request: {size: 1 flit}
    reply: {size: 4 flits}
    service_time: 500 cycles
    outstanding: 8
expect:
  outcome: completed
  workloads.reads.messages: 4096 * 32
  buffers.node_bytes: (8 * 4095 + 8 * 4 + 4) * 16
