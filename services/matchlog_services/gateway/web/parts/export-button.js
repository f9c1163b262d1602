// Saves a match's signed log.

import { call } from "../lib/api.js";
import { download, fromBase64, newRequestId } from "../lib/bytes.js";
import { catalogue } from "../lib/language.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";

const { common } = catalogue;

/** @param {string} matchId */
export function exportButton(matchId) {
  return button([icon("download"), common.export], async () => {
    const answer = await call("ReplayService/ExportMatch", { requestId: newRequestId(), matchId });
    download(`${matchId}.matchlog`, fromBase64(answer.export));
  });
}
