"""The server under load, beside a Socket.IO relay and a bare epoll loop."""
