// Opens an exported match that is dropped on the page, or chosen.

import { call } from "../lib/api.js";
import { toBase64 } from "../lib/bytes.js";
import { html } from "../lib/dom.js";
import { catalogue } from "../lib/language.js";
import { ask, Mistake } from "./messages.js";
import { ensureName } from "./name.js";

const MAX_EXPORT_BYTES = 64 << 20;

const text = catalogue.importing;

export function acceptDroppedExports() {
  const isOurs = ({ dataTransfer, target }) =>
    dataTransfer.types.includes("Files") && target.type !== "file";
  addEventListener("dragover", (event) => isOurs(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    offerImport(event.dataTransfer.files[0]);
  });
}

export function chooseExport() {
  html("input", { type: "file", onchange: ({ target }) => offerImport(target.files[0]) }).click();
}

/** @param {File} file */
function offerImport(file) {
  const content = html("p", {}, text.warning(file.name));
  ask({ title: text.title, content, confirm: text.confirm, work: () => importFile(file) });
}

/** @param {File} file */
async function importFile(file) {
  if (file.size > MAX_EXPORT_BYTES) throw new Mistake(text.tooBig);
  const bytes = await toBase64(file).catch(() => Promise.reject(new Mistake(text.unreadable)));
  if (!(await ensureName())) return;
  const { match } = await call("ReplayService/ImportMatch", { export: bytes });
  location.assign(`/replay/${match.matchId}`);
}
