// Tells a page when its topic may have changed: by socket when there is one, by polling when not.

const POLL_MS = 4000;
const HEARTBEAT_MS = 10000;
// Dropped wifi sends no close frame, so a socket that stays silent this long after a ping is dead.
const SILENCE_MS = 4000;

export function watch(path, onRevision) {
  let socket = null;
  let silenceTimer = null;

  function connect() {
    const url = new URL(path, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    socket = new WebSocket(url);
    expectReply();
    socket.onopen = () => {
      clearTimeout(silenceTimer);
      onRevision(null);
    };
    socket.onmessage = (message) => {
      clearTimeout(silenceTimer);
      onRevision(message.data);
    };
    socket.onclose = drop;
  }

  function drop() {
    clearTimeout(silenceTimer);
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
    onRevision(null);
  }

  function expectReply() {
    clearTimeout(silenceTimer);
    silenceTimer = setTimeout(drop, SILENCE_MS);
  }

  const isOpen = () => socket?.readyState === WebSocket.OPEN;

  function poll() {
    if (!isOpen()) onRevision(null);
    if (!socket) connect();
  }

  function wake() {
    onRevision(null);
    if (!socket) connect();
  }

  setInterval(poll, POLL_MS);
  setInterval(() => {
    if (!isOpen()) return;
    socket.send("ping");
    expectReply();
  }, HEARTBEAT_MS);
  addEventListener("offline", drop);
  addEventListener("online", wake);
  document.addEventListener("visibilitychange", () => document.hidden || wake());
  connect();
}
