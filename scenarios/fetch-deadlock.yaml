# 4,096 nodes read each other's memory. A request keeps its place in the input buffer until its reply fits in the
# output buffer, which is full of requests that wait for other nodes' input buffers. The routing is free of
# deadlock, and the nodes close the cycle. The other fetch-deadlock scenarios are its three cures.
title: Requests and replies deadlock in one network
topology: {kind: fat_tree, arity: 16, levels: 3}
packet: {flit: 16 B}
link: {bandwidth: 16 GB/s, latency: 1 cycle}
switch: {latency: 1 cycle, buffer: 4 flits}
node: {input_buffer: 4 flits, output_buffer: 4 flits}
virtual_networks: shared
workloads:
  reads:
    kind: request_reply
    count: 32
    request: {size: 1 flit}
    reply: {size: 4 flits}
    service_time: 500 cycles
expect:
  deadlock.kind: fetch
