// The load for both servers: `node load.cjs matchlog|boardgame.io PORT MATCHES SECONDS`.
//
// Each match has two seats on a WebSocket each, and one action in flight. An action counts once its
// sender has the answer. Every message is parsed, and none is checked further.

const { randomUUID } = require("node:crypto");
const { io } = require("socket.io-client");
const WebSocket = require("ws");

const WARM_UP_MS = 1000;
const ENDLESS_VOLT = { max_rounds: 10000, program_seconds: 0, place_seconds: 0 };

const [server, port, matches, seconds] = process.argv.slice(2);
const origin = `http://127.0.0.1:${port}`;

/** @typedef {(turn: number) => Promise<void>} TakeTurn */

/** @param {string} method @param {object} request @param {string} [token] */
async function call(method, request, token) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const body = JSON.stringify({ ...request });
  const response = await fetch(`${origin}/api/v1/${method}`, { method: "POST", headers, body });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @returns {Promise<TakeTurn>} */
async function voltMatch() {
  const { token } = await call("MatchmakingService/SignUp", { name: "Load" });
  const opening = { requestId: "1", game: "volt", optionsJson: JSON.stringify(ENDLESS_VOLT) };
  const { matchId } = (await call("MatchmakingService/CreateMatch", opening, token)).match;
  const seats = [await voltSeat(matchId, 0, token), await voltSeat(matchId, 1, token)];
  for (const _ of seats) {
    // Whichever is first to place is refused the second time.
    await seats[0]("place 3,8");
    await seats[1]("place 3,0");
  }
  return async (turn) => {
    const verdict = await seats[turn % 2]("program -, -, -");
    if (!verdict.accepted) throw new Error(verdict.reason);
  };
}

/** @param {string} matchId @param {number} seat @param {string} token */
async function voltSeat(matchId, seat, token) {
  const joining = { requestId: randomUUID(), matchId, seat };
  const { seatToken } = await call("MatchmakingService/JoinMatch", joining, token);
  const socket = new WebSocket(`${origin}/api/v1/GatewayService/Play`);
  let settle;
  socket.on("message", (data) => {
    const { answer, error } = JSON.parse(data);
    if (error || answer?.failure) throw new Error(`${data}`);
    if (answer) settle(answer.verdict);
  });
  await new Promise((opened) => socket.on("open", opened));
  socket.send(JSON.stringify({ watch: { matchId, seat }, token: seatToken }));
  let sent = 0;
  return (action) =>
    new Promise((resolve) => {
      settle = resolve;
      socket.send(JSON.stringify({ act: { requestId: `${sent++}`, matchId, seat, action } }));
    });
}

/** Its wire protocol, without its client's own copy of the game. @returns {Promise<TakeTurn>} */
async function countingMatch() {
  const matchId = randomUUID();
  const seats = [await countingSeat(matchId, "0"), await countingSeat(matchId, "1")];
  return (turn) => seats[turn % 2](turn);
}

/** @param {string} matchId @param {string} playerID */
async function countingSeat(matchId, playerID) {
  const socket = io(`${origin}/counting`, { transports: ["websocket"], forceNew: true });
  socket.emit("sync", matchId, playerID, undefined, 2);
  await new Promise((synced) => socket.once("sync", synced));
  let awaited = {};
  socket.on("update", (_, state) => state.G.count === awaited.count && awaited.resolve());
  const move = { type: "MAKE_MOVE", payload: { type: "count", args: [], playerID } };
  return (turn) =>
    new Promise((resolve) => {
      awaited = { count: turn + 1, resolve };
      socket.emit("update", move, turn, matchId, playerID);
    });
}

async function main() {
  const tables = [];
  while (tables.length < Number(matches)) {
    tables.push(await (server === "matchlog" ? voltMatch() : countingMatch()));
  }
  const from = performance.now() + WARM_UP_MS;
  const until = from + 1000 * Number(seconds);
  const waitsMs = [];
  let count = 0;
  await Promise.all(
    tables.map(async (takeTurn) => {
      for (let turn = 0, sent = performance.now(); sent < until; turn++) {
        await takeTurn(turn);
        const answered = performance.now();
        if (answered >= from && answered < until) waitsMs.push(answered - sent);
        count++;
        sent = answered;
      }
    }),
  );
  waitsMs.sort((one, other) => one - other);
  const [p50, p99] = [0.5, 0.99].map((share) => waitsMs[Math.floor(share * waitsMs.length)]);
  console.log(
    JSON.stringify({ rate: waitsMs.length / Number(seconds), p50, p99, answered: count }),
  );
  process.exit();
}

main();
