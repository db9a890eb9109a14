// The connection to the kiosk, which comes back by itself.

/** @import { Update } from "./types.js" */

const RETRY_MS = 700;

/** The kiosk sends something every two seconds, so this much silence means that the link is dead. */
const SILENCE_MS = 8000;

/**
 * @param {(update: Update) => void} onUpdate
 * @param {() => void} onLost
 * @returns {(message: object) => void} sends now or never: a tap must not take effect minutes later
 */
export function connect(onUpdate, onLost) {
  const address = new URL("socket", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  /** @type {WebSocket} */
  let socket;
  let watchdog = 0;

  function expectNews() {
    clearTimeout(watchdog);
    watchdog = setTimeout(retry, SILENCE_MS);
  }

  function retry() {
    clearTimeout(watchdog);
    socket.onclose = null;
    socket.close();
    onLost();
    setTimeout(open, RETRY_MS);
  }

  function open() {
    socket = new WebSocket(address);
    socket.onclose = retry;
    socket.onmessage = (event) => {
      expectNews();
      onUpdate(JSON.parse(event.data));
    };
    expectNews();
  }

  open();
  return (message) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };
}
