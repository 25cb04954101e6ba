"""What an adb stream can ask of the phone: a shell, a file transfer, or uiautomator2's port."""

import http.client
import io
import json
import stat
import struct
from functools import partial
from typing import Any

from taploop.practice.adb.transport import Service, Stream
from taploop.practice.phone import PracticePhone
from taploop.practice.server import RpcError
from taploop.practice.shell import Shell

JAR = "/data/local/tmp/u2.jar"
STDOUT, EXIT = 1, 3


def find_service(phone: PracticePhone, name: str) -> Service | None:
    """None refuses the stream."""
    kind, _, argument = name.partition(":")
    if phone.strikes("offline"):
        return None
    match kind.split(","):
        case ["shell" | "exec", *_] if argument.startswith(f"CLASSPATH={JAR} app_process"):
            return partial(_launch, phone)
        case ["shell" | "exec", *options]:
            return partial(_shell, phone, argument, "v2" in options)
        case ["sync"]:
            return partial(_sync, phone)
        case ["tcp"] if argument == "9008" and phone.server.running:
            return partial(_http, phone)
    return None


def _shell(phone: PracticePhone, command: str, framed: bool, stream: Stream) -> None:
    output, status = Shell(phone).run(command)
    if framed:
        output = struct.pack("<BI", STDOUT, len(output)) + output + struct.pack("<BIB", EXIT, 1, status)
    stream.send(output)


def _launch(phone: PracticePhone, stream: Stream) -> None:
    """The server lives as long as the stream that started it."""
    with phone.lock:
        if not (obstacle := phone.server.obstacle() if JAR in phone.files else "Aborted"):
            phone.server.start(stream.ended)
    stream.send(f"[server] INFO: [UiAutomator2Server] Starting Server\n{obstacle}\n".encode())
    if not obstacle:
        stream.ended.wait()


def _sync(phone: PracticePhone, stream: Stream) -> None:
    wire = io.BufferedReader(stream)
    path, content = "", bytearray()
    while len(header := wire.read(8)) == 8:
        request, length = struct.unpack("<4sI", header)
        match request:
            case b"STAT":
                file = phone.files.get(wire.read(length).decode())
                mode = 0 if file is None else stat.S_IFREG | 0o644
                stream.send(struct.pack("<4s3I", b"STAT", mode, len(file or b""), 0))
            case b"SEND":
                path, content = wire.read(length).decode().rpartition(",")[0], bytearray()
            case b"DATA":
                content += wire.read(length)
            case b"DONE":
                phone.files[path] = bytes(content)
                stream.send(b"OKAY" + bytes(4))
            case _:
                return


def _http(phone: PracticePhone, stream: Stream) -> None:
    wire = io.BufferedReader(stream)
    while request := wire.readline():
        headers = http.client.parse_headers(wire)
        body = wire.read(int(headers.get("Content-Length", 0)))
        if not phone.server.running:
            return
        if request.startswith(b"POST /jsonrpc/0 "):
            status, reply = b"200 OK", json.dumps(_call(phone, json.loads(body))).encode()
        else:
            status, reply = (
                (b"200 OK", b"pong") if request.startswith(b"GET /ping ") else (b"404 Not Found", b"")
            )
        head = b"HTTP/1.1 %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
        stream.send(head % (status, len(reply)) + reply)
        if headers.get("Connection", "").lower() == "close" or request.rstrip().endswith(b"HTTP/1.0"):
            return


def _call(phone: PracticePhone, request: dict[str, Any]) -> dict[str, Any]:
    reply = {"jsonrpc": "2.0", "id": request.get("id")}
    try:
        return reply | {"result": phone.server.call(request["method"], request.get("params"))}
    except RpcError as error:
        return reply | {"error": {"code": error.code, "message": error.message, "data": error.data}}
