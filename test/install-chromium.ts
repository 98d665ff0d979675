// Installs a Chromium if there is none: Debian's package where apt can be used, else Playwright's.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { findChromium } from "../gates/contrast-sweep/chromium.ts";

const run = ([program, ...args], stdio = "inherit") => spawnSync(program, args, { stdio }).status === 0;

function withApt() {
  const apt = [...(process.getuid?.() === 0 ? [] : ["sudo", "-n"]), "apt-get"];
  if (!run([...apt, "--version"], "ignore") || !run([...apt, "update"])) return false;
  // Only Debian has chromium-sandbox. Ubuntu's chromium is a stub for a snap.
  const packages = ["chromium", "chromium-sandbox", "fonts-liberation"];
  return run([...apt, "install", "--yes", "--no-remove", "--no-install-recommends", ...packages]);
}

try {
  findChromium();
} catch (error) {
  if (process.env.PAWL_CHROMIUM) throw error;
  const playwright = resolve(import.meta.dirname, "../node_modules/playwright-core/cli.js");
  if (!withApt()) run([process.execPath, playwright, "install", "chromium"]);
  console.log(`Installed ${findChromium()}`);
}
