// The button that downloads the results as a file.

import { call } from "../../../lib/api.js";
import { download, fromBase64 } from "../../../lib/bytes.js";
import { html } from "../../../lib/dom.js";
import { button } from "../../../parts/controls.js";
import { icon } from "../../../parts/icons.js";
import { showDialog } from "../../../parts/messages.js";
import { words } from "./words.js";

const FILES = { xlsx: "Excel", csv: "CSV", json: "JSON" };

const text = words.exports;

/** @param {import("../data/tournament.js").Tournament} tournament @param {string} [kind] */
export function exportButton(tournament, kind) {
  async function save(format) {
    const request = { tournamentId: tournament.id, format };
    // The public page gives the public's file even in the organizer's browser.
    const token = tournament.view.staff ? undefined : "";
    const { file } = await call("TournamentService/ExportResults", request, token);
    download(`${tournament.report.name}.${format}`, fromBase64(file));
  }
  function offer() {
    const choices = Object.entries(FILES).map(([format, label]) =>
      button([icon("download"), label], () => save(format)),
    );
    const hint = html(
      "p",
      { class: "soft" },
      text.hint,
      tournament.view.staff && ` ${text.private}`,
    );
    showDialog(
      text.export,
      html("div", { class: "stack" }, hint, html("div", { class: "row" }, choices)),
    );
  }
  return button(text.export, offer, kind);
}
