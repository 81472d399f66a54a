"""A WebSocket server on loopback that greets a client, and echoes its short texts."""

import base64
import hashlib

from harness.loopback import Handler, Server

ACCEPT_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
FINAL_TEXT = 0x81


class Echo(Handler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        key = self.headers["Sec-WebSocket-Key"] + ACCEPT_SUFFIX
        accept = base64.b64encode(hashlib.sha1(key.encode()).digest()).decode()
        self.send_response(101)
        self.send_header("Upgrade", "websocket")
        self.send_header("Connection", "Upgrade")
        self.send_header("Sec-WebSocket-Accept", accept)
        self.end_headers()
        self.close_connection = True
        self.say(b"hello")
        while (head := self.rfile.read(2)) and head[0] == FINAL_TEXT:
            mask, masked = self.rfile.read(4), self.rfile.read(head[1] & 0x7F)
            text = bytes(byte ^ mask[at % 4] for at, byte in enumerate(masked))
            self.server.messages.append(text.decode())
            self.say(text)

    def say(self, text):
        self.wfile.write(bytes([FINAL_TEXT, len(text)]) + text)


class WebSocketServer(Server):
    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = Echo
        self.messages = []

    def script(self, *texts):
        """The arguments for a Python tool that reads the greeting, and sends these."""
        lines = [f"socket = toolcrib.websocket.connect('ws://{self.host}/feed')"]
        lines += ["out.append(socket.receive())"]
        lines += [f"socket.send({text!r}); out.append(socket.receive())" for text in texts]
        return {"text": "\n".join(lines)}
