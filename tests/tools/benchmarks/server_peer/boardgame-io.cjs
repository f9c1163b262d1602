// A boardgame.io server for a game of counting in turns: `node boardgame-io.cjs [FOLDER]`.
// With a folder it uses the FlatFile store, and otherwise memory. It prints its port.

const { Server, FlatFile } = require("boardgame.io/server");

const counting = {
  name: "counting",
  setup: () => ({ count: 0 }),
  moves: { count: ({ G }) => ({ count: G.count + 1 }) },
  turn: { minMoves: 1, maxMoves: 1 },
  disableUndo: true,
};

const [folder] = process.argv.slice(2);
const server = Server({
  games: [counting],
  origins: false,
  db: folder && new FlatFile({ dir: folder }),
});

Promise.resolve(server.db.connect()).then(() => {
  const listener = server.app.listen(0, "127.0.0.1", () => console.log(listener.address().port));
});
