"""The floor: an epoll loop that copies 250 bytes to each seat. It parses no JSON.

It takes each read to be one whole, short frame, which holds for the benchmark's driver alone.
"""

import re
import select
import socket
from base64 import b64encode
from collections import defaultdict
from hashlib import sha1

VIEW = b"\x81\x7e\x00\xfa" + b"." * 250


def accept(client):
    """Shake hands, and return the name of the client's table."""
    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    head = client.recv(4096)
    key = re.search(rb"Key: (\S+)", head)[1] + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
    client.send(
        b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        b"Sec-WebSocket-Accept: %s\r\n\r\n" % b64encode(sha1(key).digest())
    )
    return head.split()[1]


def main():
    listening = socket.create_server(("127.0.0.1", 0), backlog=4096)
    print(listening.getsockname()[1], flush=True)
    poll, clients, tables = select.epoll(), {}, defaultdict(list)
    poll.register(listening, select.EPOLLIN)
    while True:
        for descriptor, events in poll.poll():
            if descriptor == listening.fileno():
                client, _ = listening.accept()
                clients[client.fileno()] = client, None
                poll.register(client, select.EPOLLIN)
                continue
            client, table = clients[descriptor]
            if events != select.EPOLLIN:  # the driver has reset it
                poll.unregister(client)
            elif table is None:
                table = tables[accept(client)]
                table.append(client)
                clients[descriptor] = client, table
            else:
                client.recv(4096)
                for seat in table:
                    seat.send(VIEW)


if __name__ == "__main__":
    main()
