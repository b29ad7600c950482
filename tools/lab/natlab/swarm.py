"""Runs a DHT of libtorrent's own nodes, one on each address given, until it is killed.

It must run only in the lab: a node that could reach the internet would join the real DHT.
"""
import os
import random
import sys
import time

import libtorrent

PORT = 6881
INTRODUCTIONS = 24  # other nodes that each is told of
ROUNDS = 4  # of searches, which fill the routing tables

addresses = sys.argv[1:]
nodes = [
    libtorrent.session({
        "listen_interfaces": f"{address}:{PORT}",
        "dht_bootstrap_nodes": "",
        "enable_lsd": False,
        "enable_upnp": False,
        "enable_natpmp": False,
    })
    for address in addresses
]
time.sleep(1)
for node in nodes:
    for other in random.sample(addresses, min(INTRODUCTIONS, len(addresses))):
        node.add_dht_node((other, PORT))
for _ in range(ROUNDS):
    time.sleep(2)
    for node in nodes:
        node.dht_get_peers(libtorrent.sha1_hash(os.urandom(20)))
time.sleep(2)
print('{"event": "ready"}', flush=True)
while True:
    time.sleep(60)
