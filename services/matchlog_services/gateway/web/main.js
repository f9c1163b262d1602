// Shows the page that the address names. Every link is a full load, so no page needs to clean up.

import { ApiError } from "./lib/api.js";
import { takeEndReason } from "./lib/connectivity.js";
import { fill, html } from "./lib/dom.js";
import { restoreIdentity } from "./lib/identity.js";
import { catalogue, language } from "./lib/language.js";
import { loadStyles } from "./lib/styles.js";
import { button } from "./parts/controls.js";
import { drawFrame, drawStandaloneFrame, offlineBanner } from "./parts/frame.js";
import { notice, toast } from "./parts/messages.js";
import { ROUTES } from "./routes.js";

/** Of all that the pages use, browsers took this up last. Without it a board is a heap of parts. */
const NEWEST_CSS = "light-dark(white, black)";

const text = catalogue.errors;

const path = location.pathname.replace(/(.)\/$/, "$1");
const route = ROUTES.find((one) => one.path.test(path));
const main = html("main");
const endReason = takeEndReason();

const root = document.documentElement;
root.lang = language;
for (const [name, value] of Object.entries(catalogue.rootStyle))
  root.style.setProperty(name, value);
document.body.append(main);
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof ApiError)) return;
  event.preventDefault();
  if (!route?.bare) toast(event.reason.message);
});

try {
  if (route?.standalone) drawStandaloneFrame(main);
  else if (!route?.bare) drawFrame(main, ROUTES);
  else if (!route.onAir) main.before(offlineBanner());
  if (!CSS.supports("color", NEWEST_CSS)) fill(main, notice(text.failed, text.oldBrowser, []));
  else if (endReason) await showEnded(route, endReason);
  else if (route) await open(route);
  else fill(main, notice(text.missing));
} catch (error) {
  fill(main, notice(error.code === "NOT_FOUND" ? text.missing : text.failed, error.message));
  if (!(error instanceof ApiError)) throw error;
}

/** @param {import("./routes.js").Route} route @param {string} reason */
async function showEnded({ bare, onAir }, reason) {
  const again = button(text.again, () => location.reload(), "primary");
  if (!onAir) fill(main, notice(text.ended, reason, again));
  if (!bare) await restoreIdentity();
}

/** @param {import("./routes.js").Route} route */
async function open({ page, bare, standalone, path: pattern }) {
  const [module] = await Promise.all([
    import(`./pages/${page}.js`),
    loadStyles(`/static/pages/${page}.css`),
    bare || standalone || restoreIdentity(),
  ]);
  await module.render(main, ...pattern.exec(path).slice(1));
}
