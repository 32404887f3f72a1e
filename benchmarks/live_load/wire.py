"""Just enough HTTP/1.1 to stand in for a browser. A full client would take the server's share of the CPU."""

import asyncio
import zlib
from dataclasses import dataclass
from urllib.parse import urlencode

HOST = "127.0.0.1"
BROWSER_HEADERS = {
    "User-Agent": "Mozilla/5.0 (simulated tablet)",
    "Accept": "*/*",
    "Accept-Encoding": "gzip, deflate",
    "Accept-Language": "ko-KR,ko;q=0.9",
}

Link = tuple[asyncio.StreamReader, asyncio.StreamWriter]


@dataclass(frozen=True)
class Response:
    status: int
    headers: dict[str, str]
    text: str


class Browser:
    """Keeps cookies, and keeps connections open between requests."""

    def __init__(self, port: int, cookies: dict[str, str]) -> None:
        self.port = port
        self.origin = f"http://{HOST}:{port}"
        self.cookies = cookies
        self._idle: list[Link] = []

    @property
    def cookie(self) -> str:
        return "; ".join(f"{name}={value}" for name, value in self.cookies.items())

    async def request(
        self, path: str, headers: dict[str, str], form: dict[str, str] | None = None
    ) -> Response:
        body = urlencode(form or {})
        headers = {"Host": f"{HOST}:{self.port}", **BROWSER_HEADERS, "Cookie": self.cookie, **headers}
        if form:
            headers["Origin"] = self.origin
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            headers["Content-Length"] = str(len(body))
        lines = [f"{'POST' if form else 'GET'} {path} HTTP/1.1", *map(": ".join, headers.items()), "", body]
        reader, writer = link = await self._link()
        try:
            writer.write("\r\n".join(lines).encode())
            response = await self._read(reader)
        except BaseException:
            writer.close()
            raise
        self._idle.append(link)
        return response

    def close(self) -> None:
        for _reader, writer in self._idle:
            writer.close()

    async def _link(self) -> Link:
        while self._idle:
            reader, writer = link = self._idle.pop()
            if not reader.at_eof():
                return link
            writer.close()
        return await asyncio.open_connection(HOST, self.port)

    async def _read(self, reader: asyncio.StreamReader) -> Response:
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")
        headers = {}
        for name, _, value in (line.partition(": ") for line in lines):
            headers[name.lower()] = value
            if name.lower() == "set-cookie":
                cookie, _, content = value.partition(";")[0].partition("=")
                self.cookies[cookie] = content
        body = await reader.readexactly(int(headers.get("content-length", 0)))
        if headers.get("content-encoding") == "gzip":
            body = zlib.decompress(body, wbits=31)
        return Response(int(status.split()[1]), headers, body.decode())
