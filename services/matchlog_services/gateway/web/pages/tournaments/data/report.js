// Reads a tournament's report, and translates the server's texts in it. The fields are described in
// matchlog.tournament.reports.schema, and their codes in matchlog.tournament.reports.encoding.

import { localize } from "../../../lib/language.js";

/** @param {{reportJson: string, wordingJson: string}} view @returns {any} */
export function parseReport({ reportJson, wordingJson }) {
  const report = JSON.parse(reportJson);
  const { codes, values, paths } = JSON.parse(wordingJson);
  const hasWords = codes.map(([code]) => localize({ code, values: {} }) !== undefined);

  /** Nested texts are sent without English, so a text is translated whole or left in English. */
  function isTranslatable(reference) {
    if (Array.isArray(reference)) return reference.every(isTranslatable);
    if (!Array.isArray(values[reference])) return true;
    const [codeIndex, ...references] = values[reference];
    return hasWords[codeIndex] && isTranslatable(references);
  }

  /** @param {number | any[]} reference @returns {import("../../../lib/language.js").Value} */
  function expand(reference) {
    if (Array.isArray(reference)) return reference.map(expand);
    if (!Array.isArray(values[reference])) return values[reference];
    const [codeIndex, ...references] = values[reference];
    const [code, ...names] = codes[codeIndex];
    const named = names.map((name, index) => [name, expand(references[index])]);
    return { code, values: Object.fromEntries(named) };
  }

  /** @param {any} part Of the report. @param {any} within The same part of `paths`. */
  function translate(part, within) {
    for (const [key, inner] of Object.entries(within)) {
      if (typeof inner !== "number") translate(part[key], inner);
      else if (isTranslatable(inner)) part[key] = localize(expand(inner));
    }
  }

  translate(report, paths);
  return report;
}
