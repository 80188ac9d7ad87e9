# Five switches in a ring. Shortest paths let packets wait for each other all the way round, which light traffic
# never shows. Going up towards one root and then down breaks the cycle, at the price of some longer ways.
#
# Try:  weir check own-network.yaml --set routing=up_down --set expect.check.verdict=deadlock_free --each-link-failure
title: Shortest paths on a ring of five
topology:
  kind: graph
  nodes: {lab: 2, hall: 2, annex: 2, tower: 2, depot: 2}
  links: [[lab, hall], [hall, annex], [annex, tower], [tower, depot], {from: depot, to: lab, length: 80 m}]
routing: shortest_path
run: {measure: 2 ms}
workloads:
  main: {kind: traffic, size: 4 KiB, load: 10%}
expect:
  workloads.main.hops: {near: (1 + 4 * 2 + 4 * 3) / 9, within: 1%}
  check.verdict: can_deadlock
