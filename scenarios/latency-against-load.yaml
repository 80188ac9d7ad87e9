# Latency is flat at low load, and has no bound past saturation. Transpose crowds its traffic onto the links at the
# ends of the diagonal, and saturates long before uniform traffic does.
#
# Try:  weir sweep latency-against-load.yaml -o out
#       weir search latency-against-load.yaml --largest workloads.main.load --from 2% --to 50% \
#           --require 'workloads.main.latency_ns.p99<=100'
title: Latency against load
topology: {kind: mesh, dims: [8, 8]}
packet: {flit: 16 B}
link: {bandwidth: 16 GB/s, latency: 1 cycle}
switch: {switching: wormhole, latency: 2 cycles, virtual_channels: 4, buffer: 8 flits}
run: {warmup: 2000 cycles, measure: 6000 cycles}
workloads:
  main: {kind: traffic, pattern: uniform, size: 4 flits, load: 20%}
sweep:
  vary:
    workloads.main.pattern: [uniform, transpose]
    workloads.main.load: {from: 4%, to: 48%, step: 4%}
  seeds: 3
expect:
  workloads.main.accepted: {max: 0.5}
