# Every port has 32 flits of storage, split among its virtual channels. More channels let packets pass one that is
# blocked, until each is too shallow to cover its credit loop. The bisection allows half of each node's link.
#
# Try:  weir sweep channels-against-depth.yaml -o out
title: Virtual channels against depth, at equal storage
params: {channels: 4}
topology: {kind: mesh, dims: [8, 8]}
packet: {flit: 16 B}
link: {bandwidth: 16 GB/s, latency: 1 cycle}
switch: {switching: wormhole, latency: 2 cycles, allocation_delay: 1 cycle, virtual_channels: $channels, buffer: (32 / channels) flits}
run: {warmup: 2000 cycles, measure: 6000 cycles}
workloads:
  main: {kind: traffic, pattern: {kind: uniform, self: true}, size: 8 flits, load: max}
sweep:
  vary:
    workloads.main.size: [8 flits, 32 flits]
    params.channels: {from: 1, to: 32, times: 2}
  seeds: 3
expect:
  buffers.port_bytes: 32 * 16
  workloads.main.accepted: {max: 0.5}
