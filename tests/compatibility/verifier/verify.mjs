// Checks an export's lines, chain, trailer and commitments, from docs/log-format.md and log.proto
// alone. It shares no code with matchlog and knows no game, so it plays nothing again.
//
//   node verify.mjs FILE...    prints one JSON line for each file, and exits with 1 if any fails

import { createHash, createPublicKey, verify } from "node:crypto";
import { readFileSync, statSync } from "node:fs";

const HEADER = "matchlog export 1";
const MAX_BYTES = 64 * 1024 * 1024;
const ENTRY_LINE = /^(0|[1-9][0-9]*) ([0-9a-f]{64}) (\S+)$/;
const TRAILER_LINE = /^signed ([0-9a-f]{64}) ([0-9a-f]{128}) (\S+)$/;

// Field numbers, from log.proto.
const ENTRY = { index: 1, previousHash: 5, opened: 20, forked: 29 };
const OPENED = { formatVersion: 1, matchId: 2, seed: 8, commitment: 9 };
const FORKED = { matchId: 1, commitment: 6 };
const SIGNED = { body: 1, publicKey: 2, signature: 3 };
const COMMITMENT = { matchId: 1, seedHash: 2 };
const TRAILER = { matchId: 1, entryCount: 2, lastHash: 3 };

class Unsound extends Error {}

/**
 * @param {unknown} condition
 * @param {string} problem
 * @returns {asserts condition}
 */
function demand(condition, problem) {
  if (!condition) throw new Unsound(problem);
}

/** A protobuf message's fields, by number. An absent field has its type's default. */
class Message {
  /** @type {Map<number, bigint | Buffer>} */
  #fields = new Map();

  /** @param {Buffer} encoded */
  constructor(encoded) {
    let at = 0;
    /** @param {number} length */
    const take = (length) => {
      demand(at + length <= encoded.length, "a message ends within a field");
      at += length;
      return encoded.subarray(at - length, at);
    };
    const varint = () => {
      let value = 0n;
      for (let shift = 0n; shift < 70n; shift += 7n) {
        const [byte] = take(1);
        value |= BigInt(byte & 0x7f) << shift;
        if (byte < 0x80) return value;
      }
      throw new Unsound("a message has a number of over ten bytes");
    };
    /** @type {Record<number, () => bigint | Buffer>} By wire type. */
    const readers = {
      0: varint,
      1: () => take(8),
      2: () => take(Number(varint())),
      5: () => take(4),
    };
    while (at < encoded.length) {
      const tag = Number(varint());
      const read = readers[tag & 7];
      demand(read, "a message has a field of no known wire type");
      this.#fields.set(tag >>> 3, read());
    }
  }

  /** @param {number} field */
  has(field) {
    return this.#fields.has(field);
  }

  /** @param {number} field */
  number(field) {
    const value = this.#fields.get(field) ?? 0n;
    demand(typeof value === "bigint", `field ${field} is no number`);
    return Number(value);
  }

  /** @param {number} field */
  bytes(field) {
    const value = this.#fields.get(field) ?? Buffer.alloc(0);
    demand(typeof value !== "bigint", `field ${field} is a number`);
    return value;
  }

  /** @param {number} field */
  text(field) {
    return this.bytes(field).toString("utf8");
  }

  /** @param {number} field */
  message(field) {
    return new Message(this.bytes(field));
  }
}

/** @param {(Buffer | string)[]} parts */
function sha256(...parts) {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest();
}

/**
 * Node's decoder forgives anything, so the text must also be what its bytes encode to.
 * @param {string} text
 * @param {string} where
 */
function fromBase64(text, where) {
  const bytes = Buffer.from(text, "base64");
  demand(bytes.toString("base64") === text, `${where} is not in canonical base64`);
  return bytes;
}

/**
 * The statement, if the signature over it holds.
 * @param {string} name
 * @param {Buffer} body
 * @param {Buffer} publicKey
 * @param {Buffer} signature
 */
function signedStatement(name, body, publicKey, signature) {
  demand(publicKey.length === 32, `the ${name} has no key`);
  const jwk = { kty: "OKP", crv: "Ed25519", x: publicKey.toString("base64url") };
  const signed = Buffer.concat([Buffer.from(`matchlog.v1.${name}\n`), body]);
  const key = createPublicKey({ key: jwk, format: "jwk" });
  demand(verify(null, signed, key, signature), `the ${name}'s signature is wrong`);
  return new Message(body);
}

/** @param {string[]} lines */
function readChain(lines) {
  let lastHash = Buffer.alloc(0);
  const entries = lines.map((line, index) => {
    const fields = ENTRY_LINE.exec(line);
    demand(fields?.[1] === String(index), `entry ${index} has no line of its own`);
    const stored = fromBase64(fields[3], `entry ${index}`);
    const hash = sha256(stored);
    demand(hash.toString("hex") === fields[2], `entry ${index} does not have its line's hash`);
    const entry = new Message(stored);
    demand(entry.number(ENTRY.index) === index, `entry ${index} holds another index`);
    demand(entry.bytes(ENTRY.previousHash).equals(lastHash), `entry ${index} breaks the chain`);
    lastHash = hash;
    return entry;
  });
  return { entries, lastHash };
}

/** @param {string} line */
function readTrailer(line) {
  const fields = TRAILER_LINE.exec(line);
  demand(fields, "the last line is no trailer");
  const [key, signature] = [fields[1], fields[2]].map((hex) => Buffer.from(hex, "hex"));
  const body = fromBase64(fields[3], "the trailer");
  return { key, trailer: signedStatement("Trailer", body, key, signature) };
}

/**
 * Checks every commitment, and gives the match's id and key as the last one has them.
 * @param {Message[]} entries
 */
function checkCommitments([first, ...later]) {
  demand(first?.has(ENTRY.opened), "entry 0 opens no match");
  const opened = first.message(ENTRY.opened);
  demand(opened.number(OPENED.formatVersion) === 1, "the format's version is not 1");
  const seedHash = sha256("matchlog seed\n", opened.bytes(OPENED.seed));

  /**
   * @param {string} matchId
   * @param {Message} signed
   */
  const committed = (matchId, signed) => {
    const key = signed.bytes(SIGNED.publicKey);
    const [body, signature] = [signed.bytes(SIGNED.body), signed.bytes(SIGNED.signature)];
    const commitment = signedStatement("Commitment", body, key, signature);
    demand(commitment.text(COMMITMENT.matchId) === matchId, "a commitment is another match's");
    demand(commitment.bytes(COMMITMENT.seedHash).equals(seedHash), "another seed was committed to");
    return { matchId, key };
  };

  let last = committed(opened.text(OPENED.matchId), opened.message(OPENED.commitment));
  for (const entry of later.filter((each) => each.has(ENTRY.forked))) {
    const forked = entry.message(ENTRY.forked);
    last = committed(forked.text(FORKED.matchId), forked.message(FORKED.commitment));
  }
  return last;
}

/** @param {string} path */
function verifyExport(path) {
  demand(statSync(path).size <= MAX_BYTES, "the file is over 64 MiB");
  const [header, ...lines] = readFileSync(path, "latin1").split(/\r\n|\r|\n/);
  while (lines.at(-1) === "") lines.pop();
  demand(header === HEADER, "the first line is not an export's");
  const { key, trailer } = readTrailer(lines.pop() ?? "");
  const { entries, lastHash } = readChain(lines);
  demand(trailer.number(TRAILER.entryCount) === entries.length, "another length was signed");
  demand(trailer.bytes(TRAILER.lastHash).equals(lastHash), "another last entry was signed");
  const committed = checkCommitments(entries);
  demand(trailer.text(TRAILER.matchId) === committed.matchId, "the trailer is another match's");
  demand(key.equals(committed.key), "the trailer and the last commitment have different keys");
  return { match: committed.matchId, entries: entries.length, key: key.toString("hex") };
}

for (const path of process.argv.slice(2)) {
  try {
    console.log(JSON.stringify({ path, sound: true, ...verifyExport(path) }));
  } catch (error) {
    if (!(error instanceof Unsound)) throw error;
    console.log(JSON.stringify({ path, sound: false, problem: error.message }));
    process.exitCode = 1;
  }
}
