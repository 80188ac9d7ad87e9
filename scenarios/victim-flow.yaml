# Two switches, joined by one trunk. Nodes 0, 1, 4 and 5 flood node 6, so the trunk gets a third of that node's
# link, and its two hot senders 1/6 each. Node 2 sends to the idle node 7, but it takes turns with them for the
# trunk, and is held to their 1/6 while the trunk stands half empty.
#
# Try:  --set virtual_networks=separate    the victim has buffers of its own, and takes the rest of the trunk
title: Congestion holds up a flow that goes elsewhere
topology: {kind: mesh, dims: [2], nodes_per_switch: 4}
virtual_networks: shared
workloads:
  hot: {kind: traffic, nodes: [0, 1, 4, 5], pattern: {kind: to, node: 6}, size: 1 flit, load: 100%}
  victim: {kind: traffic, nodes: [2], class: victim, pattern: {kind: to, node: 7}, size: 1 flit, load: 100%}
expect:
  workloads.victim.accepted: {near: 1 / 6, within: 2%}
  congestion.root.to: node 6
