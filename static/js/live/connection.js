// Brings a page its socket's messages. With no socket, it brings null whenever the page should fetch.

const POLL_MS = 4000;
const HEARTBEAT_MS = 10000;
// The server answers one a second.
const SHORTEST_HEARTBEAT_MS = 1500;
// Dropped wifi sends no close frame, so a socket that stays silent this long after a ping is dead.
const SILENCE_MS = 4000;

export function watch(path, onMessage) {
  let socket = null;
  let silenceTimer = null;
  let pingedAt = 0;

  function connect() {
    const url = new URL(path, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    socket = new WebSocket(url);
    expectReply();
    socket.onopen = () => clearTimeout(silenceTimer);
    socket.onmessage = (message) => {
      clearTimeout(silenceTimer);
      onMessage(JSON.parse(message.data));
    };
    socket.onclose = drop;
  }

  function drop() {
    clearTimeout(silenceTimer);
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
    onMessage(null);
  }

  function expectReply() {
    clearTimeout(silenceTimer);
    silenceTimer = setTimeout(drop, SILENCE_MS);
  }

  const isOpen = () => socket?.readyState === WebSocket.OPEN;

  function ping() {
    if (!isOpen() || Math.abs(Date.now() - pingedAt) < SHORTEST_HEARTBEAT_MS) return;
    pingedAt = Date.now();
    socket.send("ping");
    expectReply();
  }

  function poll() {
    if (!isOpen()) onMessage(null);
    if (!socket) connect();
  }

  function wake() {
    onMessage(null);
    if (!socket) connect();
  }

  setInterval(poll, POLL_MS);
  setInterval(ping, HEARTBEAT_MS);
  addEventListener("offline", drop);
  addEventListener("online", wake);
  document.addEventListener("visibilitychange", () => document.hidden || wake());
  connect();
  return { isOpen, ping };
}
