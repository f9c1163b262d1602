// Opens an exported match that is dropped on the page, or chosen.

import { call } from "../lib/api.js";
import { toBase64 } from "../lib/bytes.js";
import { html } from "../lib/dom.js";
import { translate } from "../lib/language.js";
import { ask, Mistake } from "./messages.js";
import { ensureName } from "./name.js";

const MAX_EXPORT_BYTES = 64 << 20;

const text = translate({
  title: ["Import this match?", "이 게임을 가져올까요?"],
  warning: [
    (name) =>
      `${name} will be audited and stored on this server for good, where anyone can see it.`,
    (name) => `${name} 파일을 검증한 뒤 이 서버에 영구히 저장합니다. 누구나 볼 수 있게 됩니다.`,
  ],
  confirm: ["Import and open", "가져와서 열기"],
  tooBig: ["An export has at most 64 MiB.", "내보낸 파일은 64 MiB를 넘을 수 없습니다."],
  unreadable: ["That is not a file that can be read.", "읽을 수 있는 파일이 아닙니다."],
});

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
